import { existsSync, readFileSync, rmSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { deploymentText, openSource } from '@/fixtures/files';
import { tempTree } from '../../../scripts/temp-tree';
import { Inventory } from '../../inventory/inventory';
import { handlerTypeOf, PROBE_TYPES } from '../../model/probe/probe';
import { openFiles } from './files-source';

function pod(name, { namespace = 'shop', uid = undefined, status = {} } = {}) {
  const spec = { containers: [{ name: 'app', image: 'app:1' }] };
  return JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name, namespace, uid }, spec, status });
}

const open = (files, namespaces = []) => openSource(tempTree(files), namespaces);

describe('openFiles', () => {
  it("reads the manifests all through a folder, but no hidden file, and none of a tool's own folder", async () => {
    const files = { 'a.YAML': pod('a'), 'deep/b.json': pod('b'), 'c.txt': pod('c') };
    const { names } = await open({
      ...files,
      '.git/d.yml': pod('d'),
      '._a.yaml': pod('f'),
      '.k8s/g.yml': pod('g'),
      'node_modules/e.yml': pod('e'),
    });
    expect(names()).toEqual(['g', 'a', 'b']);
  });

  it('keeps to the namespaces that are asked for', async () => {
    const { names } = await open({ 'a.json': pod('a'), 'b.json': pod('b', { namespace: 'bank' }) }, ['bank']);
    expect(names()).toEqual(['b']);
  });

  it('reads on past whatever is broken in a folder, and names each', async () => {
    const root = tempTree({ 'a.yaml': 'apiVersion: v1\na: [', 'b.json': pod('b'), 'huge.json': '' });
    truncateSync(join(root, 'huge.json'), 2 ** 29);
    const links = { 'again.json': 'b.json', 'gone.yaml': 'nothing', 'self.yaml': 'self.yaml', up: '.' };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(root, name));
    const { names, source } = await openSource(root);
    expect(names()).toEqual(['b']);
    const gap = (name, reason) => ({ file: join(root, name), message: expect.stringContaining(reason) });
    expect(source.status().gaps).toMatchObject([
      gap('gone.yaml', 'a broken link'),
      gap('self.yaml', 'points to itself'),
      gap('up', 'its own parent folders'),
      { ...gap('a.yaml', 'a.yaml:2: a bracket'), line: 2 },
      gap('huge.json', 'larger than 256 MiB'),
    ]);
  });

  it('shows every object of one name, under UIDs that last', async () => {
    const root = tempTree({ 'prod/a.json': pod('p'), 'staging/a.json': `${pod('p')}\n${pod('p')}` });
    const { refs } = await openSource(root);
    expect(refs().map(({ file }) => file)).toEqual(['prod/a.json', 'staging/a.json', 'staging/a.json']);
    expect(new Set(refs().map(({ copy }) => copy)).size).toBe(3);
    const [, ...staging] = refs().map(({ uid }) => uid);
    rmSync(join(root, 'prod'), { recursive: true });
    expect((await openSource(root)).refs().map(({ uid }) => uid)).toEqual(staging);
  });

  it('shows a dumped object once, and another that claims its UID too', async () => {
    const dumped = (name) => pod(name, { uid: '1' });
    const { names } = await open({ 'a.json': dumped('p'), 'b.json': dumped('p'), 'c.json': dumped('q') });
    expect(names()).toEqual(['p', 'q']);
  });

  it('does not take a partial repeat for a workload', async () => {
    const root = tempTree({
      'base/web.yaml': deploymentText('web'),
      'prod/no-image.yaml': deploymentText('web').replace(/image: .*/, 'ports: 1'),
      'prod/no-selector.yaml': deploymentText('web')
        .replace(/selector: .*/, '')
        .replace('livenessProbe', 'lifecycle'),
    });
    const { names, source } = await openSource(root);
    expect(names()).toEqual(['web']);
    expect(source.status().gaps).toEqual([
      expect.objectContaining({
        code: 'unreadable',
        message: expect.stringMatching(/partial Deployment web in .*no-image/),
      }),
      { code: 'not-watched', message: expect.stringMatching(/as a patch: Deployment web in .*no-selector/) },
    ]);
  });

  it('takes neither a broken copy nor an object of the same name in another namespace for a patch', async () => {
    const { names, source } = await open({
      'a.yaml': deploymentText('web, namespace: a'),
      'b.yaml': deploymentText('web, namespace: b').replace(/selector: .*/, ''),
      'c.yaml': deploymentText('web, namespace: a').replace('    spec:', '    sepc:'),
    });
    expect([names(), source.status().gaps]).toMatchObject([['web', 'web'], [{ line: 7 }]]);
  });

  it('lets a Pod and a Job be edited, unless they were dumped', async () => {
    const job = deploymentText('job').replace('apps/', 'batch/').replace('Deployment', 'Job');
    const { records } = await open({
      'a.json': pod('a'),
      'b.yaml': job,
      'c.yaml': job.replace('job}', 'old, uid: x}'),
    });
    const inventory = new Inventory('key');
    for (const record of records.values()) inventory.upsert(record);
    const containers = [...inventory.takeChanged()].flatMap((key) => inventory.containersOf(key));
    expect(containers.map(({ control }) => control.locked)).toEqual([null, null, expect.stringContaining('a dump')]);
  });

  it('keeps a dump as a snapshot, and says that it has no events', async () => {
    const { source } = await open({ 'a.json': pod('a', { status: { containerStatuses: [{ name: 'app' }] } }) });
    expect(source.writer).toBeNull();
    expect(source.status()).toMatchObject({ state: 'snapshot', gaps: [{ code: 'not-watched' }] });
  });

  it('locates a container and its probes', async () => {
    const { source, refs } = await open({ 'a.yaml': deploymentText('web') });
    const lines = [null, 'liveness', 'startup'].map((probe) => source.locate(refs()[0], 'app', probe).line);
    expect(lines).toEqual([10, 12, 10]);
  });

  it('notices edited, new and deleted files', async () => {
    const root = tempTree({ 'a.json': pod('a'), 'b.json': pod('b'), 'c.json': pod('c') });
    const { names, source } = await openSource(root);
    writeFileSync(join(root, 'a.json'), '{"kind": "Pod"');
    rmSync(join(root, 'b.json'));
    writeFileSync(join(root, 'd.json'), pod('d'));
    await expect.poll(names, { timeout: 30_000 }).toEqual(['c', 'd']);
    expect(source.status()).toMatchObject({ state: 'live', gaps: [{ line: 1 }] });
  });

  it('refuses a path that is missing, or that holds nothing to show', async () => {
    await expect(openFiles([join(tempTree(), 'gone')], [])).rejects.toThrow(/gone: there is no such file/);
    await expect(open({ 'a.yaml': '' })).rejects.toThrow('There is no pod or workload in');
  });

  it('counts what public manifests are known to hold', async ({ skip }) => {
    const folder = fileURLToPath(new URL('../../../../shared/data/manifests', import.meta.url));
    if (!existsSync(folder)) {
      const note = 'Skipped: ../shared/data/manifests is not beside this repository.';
      console.warn(note);
      skip(note);
    }
    const tally = (names) => Object.fromEntries(names.map((name) => [name, names.filter((n) => n === name).length]));
    for (const [name, counts] of Object.entries(JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')))) {
      const { records, source } = await openSource(join(folder, name));
      const workloads = [...records.values()].filter(({ type }) => type === 'workload');
      const containers = workloads.flatMap(({ template }) => template.containers);
      const probesOf = (type) => containers.flatMap(({ probes }) => probes[type] ?? []);
      expect(source.status().gaps, name).toEqual([]);
      expect(
        {
          workloads: workloads.length,
          containers: containers.length,
          nativeSidecars: containers.filter(({ role }) => role === 'sidecar').length,
          ...Object.fromEntries(PROBE_TYPES.map((type) => [type, probesOf(type).length])),
          kinds: tally(workloads.map(({ ref }) => ref.kind)),
          handlers: tally(PROBE_TYPES.flatMap(probesOf).map(handlerTypeOf)),
        },
        name,
      ).toEqual(counts);
    }
  });
});
