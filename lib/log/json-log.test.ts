import { describe, expect, it } from 'vitest';
import { storedChange } from '@/fixtures/changes';
import { ChangeStore } from '../history/change-store';
import { openScratchDatabase } from '../history/database';
import { errorReply } from '@/server/error-reply';
import { installRuntime } from '@/server/runtime';
import { jsonLog } from './json-log';
import { logChange } from '@/server/logging/log-change';

function setUp(env = {}) {
  const lines = [];
  return { lines, log: jsonLog(env, { write: (line) => lines.push(JSON.parse(line)) }) };
}

describe('the JSON log', () => {
  it('holds none of the secrets that the server was given, and nothing of an error but its stacks', () => {
    const env = { PROBEDECK_TOKEN: 'opensesame', PROBEDECK_WEBHOOK_URL: 'https://chat.invalid/T0/B0\n' };
    const { log, lines } = setUp(env);
    const cause = Object.assign(new Error('POST https://chat.invalid/T0/B0 with Bearer abcdefgh123'), {
      headers: 'hunter2',
    });
    const actor = 'system:serviceaccount:auth:ci';
    log.error(
      'Unknown key: "a".\nIt said "opensesame".',
      { path: '/opensesame', actor },
      new Error('Broke', { cause }),
    );
    expect(lines).toEqual([
      {
        level: 'error',
        time: expect.stringMatching(/^\d{4}-.*Z$/),
        msg: 'Unknown key: "a".\nIt said "[masked]".',
        path: '/[masked]',
        actor,
        stack: expect.stringMatching(/^Error: Broke\n.*Caused by Error: POST \[masked\] with Bearer \[masked\]\n/s),
      },
    ]);
    expect(JSON.stringify(lines)).not.toContain('hunter2');
  });

  it('has the details of an unforeseen failure, which its reply has not', async () => {
    const { log, lines } = setUp();
    installRuntime({ log, engines: { home: { context: 'prod' } } });
    const reply = errorReply(new Error('Broke'), new Request('http://localhost/api/status?token=opensesame'));
    expect([reply.status, await reply.text()]).toEqual([500, expect.not.stringContaining('Broke')]);
    expect(lines).toMatchObject([
      { level: 'error', context: 'prod', method: 'GET', path: '/api/status', stack: expect.stringContaining('Broke') },
    ]);
  });

  it('tells of a change under the context that it was made through', () => {
    const { log, lines } = setUp();
    logChange(log, 'prod-viewer', storedChange({}, { context: 'prod', state: 'reverted' }));
    expect(lines).toMatchObject([{ context: 'prod', outcome: 'reverted' }]);
  });

  it('has a line for each state that a change is committed in, and for no other write', () => {
    const { log, lines } = setUp();
    const store = new ChangeStore(openScratchDatabase(), (change) => logChange(log, 'prod', change));
    store.save(storedChange({ state: 'pending' }));
    store.save(storedChange());
    store.save(storedChange({}, { detail: '1 of 2 pods' }));
    expect(() =>
      store.atomically(() => {
        store.save(storedChange({}, { state: 'failed' }));
        throw new Error('Rolled back');
      }),
    ).toThrow();
    store.update('change-1', (change) => ({ ...change, state: 'cured' }));
    const fields = { context: 'prod', change: 'change-1', actor: 'ada', namespace: 'shop', target: 'Deployment/web' };
    expect(lines).toMatchObject([
      { ...fields, state: 'pending', outcome: null },
      { ...fields, state: 'rolling-out', outcome: null },
      { ...fields, state: 'cured', outcome: 'cured', summary: 'Liveness timeout 1 s → 5 s' },
    ]);
  });
});
