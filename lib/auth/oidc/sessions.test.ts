import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { tempTree } from '@/scripts/temp-tree';
import { onTestFinished } from '@/scripts/test-cleanup';
import { Seal } from './seal';
import { SessionFiles } from './session-files';
import { Sessions } from './sessions';

const HOUR = 3_600_000;
const of = (name) => ({ identity: { name, groups: ['sre'] }, idToken: 'id-token', expiresAt: Date.now() + HOUR });

async function start(folder, { secret = 'secret', log = {} } = {}) {
  const sessions = new Sessions(new SessionFiles(folder, new Seal(secret, 'test'), log));
  await sessions.restore();
  return sessions;
}

describe('a session', () => {
  it('ends when it expires, and tells its streams', async () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const sessions = new Sessions(null);
    const id = await sessions.create(of('ann'));
    vi.advanceTimersByTime(HOUR - 1);
    const { ended } = sessions.find(id);
    expect(ended.aborted).toBe(false);
    vi.advanceTimersByTime(1);
    expect([sessions.find(id), ended.aborted]).toEqual([null, true]);
  });

  it('outlasts a restart, sealed, unless it was signed out, has expired or the secret changed', async () => {
    const folder = tempTree({});
    const first = await start(folder);
    const [kept, ended] = [await first.create(of('ann')), await first.create(of('bob'))];
    await first.end(ended);
    await new SessionFiles(folder, new Seal('secret', 'test'), {}).save({ ...of('cy'), id: 'old', expiresAt: 1000 });

    const second = await start(folder);
    expect([kept, ended, 'old'].map((id) => second.find(id)?.identity.name)).toEqual(['ann', undefined, undefined]);
    expect(readdirSync(folder)).toEqual([kept]);
    const parts = readFileSync(join(folder, kept), 'utf8').split('.');
    expect(parts.map((part) => Buffer.from(part, 'base64url')).join()).not.toContain('id-token');
    expect((await start(folder, { secret: 'another' })).find(kept)).toBeNull();
  });

  it('begins although it cannot be stored', async () => {
    const log = { warn: vi.fn() };
    const sessions = await start(join(tempTree({ file: '' }), 'file'), { log });
    expect(sessions.find(await sessions.create(of('ann')))).not.toBeNull();
    expect(log.warn).toHaveBeenCalledWith(expect.stringContaining('will end when the server restarts'));
  });

  it("gives way to the same person's twenty newer ones", async () => {
    const sessions = new Sessions(null);
    const ids = [];
    for (const name of ['bob', ...Array(21).fill('ann')]) ids.push(await sessions.create(of(name)));
    expect(ids.filter((id) => !sessions.find(id))).toEqual([ids[1]]);
  });
});
