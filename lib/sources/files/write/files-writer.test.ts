import { appendFileSync, chmodSync, lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { deploymentText, openSource } from '@/fixtures/files';
import { tempTree } from '../../../../scripts/temp-tree';
import { patchFields } from '../../../owners/field-patch';

const TEXT = deploymentText('web');
const PROBE = ['spec', 'template', 'spec', 'containers', { name: 'app' }, 'livenessProbe'];
const TIMEOUT = [...PROBE, 'timeoutSeconds'];

async function open(content = TEXT) {
  const root = tempTree({ 'web.yaml': content });
  const path = join(root, 'web.yaml');
  return { root, path, ...(await writerAt(root)), text: () => readFileSync(path, 'utf8') };
}

async function writerAt(path) {
  const { source, refs, records } = await openSource(path);
  const { writer } = source;
  const plan = async (path, value, ref = refs()[0]) => {
    const { operations } = patchFields(await writer.read(ref), [{ probe: 'liveness', path, value }]);
    return (dryRun = false) => writer.patch(ref, operations, { dryRun });
  };
  return { writer, refs, records, plan, set: async (...what) => (await plan(...what))() };
}

describe('writing to files', () => {
  it('changes only the value, tells the listener at once, and leaves nothing behind', async () => {
    const { root, plan, text, records, refs } = await open();
    const send = await plan(TIMEOUT, 3);
    expect((await send(true)).manifest.metadata.uid).toBe(refs()[0].uid);
    expect(text()).toBe(TEXT);
    await send();
    expect(text()).toBe(TEXT.replace('010', '3'));
    expect(records.get(refs()[0].uid).template.containers[0].probes.liveness.timeoutSeconds).toBe(3);
    expect(readdirSync(root)).toEqual(['web.yaml']);
  });

  it('leaves nulls, and numbers that stand for text, as they are', async () => {
    const written = TEXT.replace('tcpSocket:\n            port: 8080', 'exec: {command: [sleep, 1]}\n          grpc:');
    const { set, text } = await open(written);
    await set(TIMEOUT, 3);
    expect(text()).toBe(written.replace('010', '3'));
  });

  it.each([
    ['UTF-8 with a byte order mark', (text) => Buffer.from(`\ufeff${text}`)],
    ['little-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
    ['big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
  ])('keeps %s', async (_, encode) => {
    const { set, path } = await open(encode(TEXT));
    await set(TIMEOUT, 3);
    expect(readFileSync(path)).toEqual(encode(TEXT.replace('010', '3')));
  });

  it('writes through a link, and keeps the mode', async () => {
    const { path, text } = await open();
    const link = join(tempTree(), 'link.yaml');
    symlinkSync(path, link);
    chmodSync(path, 0o640);
    await (await writerAt(link)).set(TIMEOUT, 3);
    expect([lstatSync(link).isSymbolicLink(), lstatSync(path).mode & 0o777]).toEqual([true, 0o640]);
    expect(text()).toBe(TEXT.replace('010', '3'));
  });

  it('loses neither of two writes to one file', async () => {
    const both = `${TEXT}---\n${deploymentText('api')}`;
    const { set, refs, text } = await open(both);
    await Promise.all(refs().map((ref) => set(TIMEOUT, 3, ref)));
    expect(text()).toBe(both.replaceAll('010', '3'));
  });

  it('refuses a file that changed since it was read, and takes the edit afresh', async () => {
    const { path, plan, set, text } = await open();
    const send = await plan(TIMEOUT, 3);
    appendFileSync(path, '# Theirs.\n');
    await expect(send()).rejects.toMatchObject({ code: 'conflict' });
    await set(TIMEOUT, 3);
    expect(text()).toBe(`${TEXT.replace('010', '3')}# Theirs.\n`);
  });

  it('refuses a patch whose guard fails', async () => {
    const { path, plan, writer, refs } = await open();
    const send = await plan(TIMEOUT, 3);
    writeFileSync(path, TEXT.replace('010', '5'));
    await writer.read(refs()[0]);
    await expect(send()).rejects.toMatchObject({ code: 'conflict' });
  });

  it('refuses a read-only file, a dump, and one that is not valid UTF-8', async () => {
    const root = tempTree({
      'a.yaml': deploymentText('a'),
      'b.yaml': deploymentText('b, resourceVersion: "1"'),
      'c.yaml': Buffer.from(`# Café\n${deploymentText('c')}`, 'latin1'),
    });
    chmodSync(join(root, 'a.yaml'), 0o444);
    const { writer, refs, set } = await writerAt(root);
    for (const [index, reason] of ['marked read-only', 'a dump', 'not valid UTF-8'].entries()) {
      const ref = refs()[index];
      expect(await writer.access(ref)).toEqual({ allowed: false, reason: expect.stringContaining(reason) });
      await expect(set(TIMEOUT, 3, ref)).rejects.toThrow(reason);
    }
  });
});
