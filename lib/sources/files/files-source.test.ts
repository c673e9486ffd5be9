import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { tempTree } from '../../../scripts/temp-tree';
import { openFiles } from './files-source';

function pod(name, { image = 'app:1', namespace = 'shop', status = {} } = {}) {
  const spec = { containers: [{ name: 'app', image }] };
  return JSON.stringify({ apiVersion: 'v1', kind: 'Pod', metadata: { name, namespace }, spec, status });
}

async function open(files, namespaces = []) {
  const source = await openFiles([tempTree(files)], namespaces);
  const names = [];
  source.start({ upsert: ({ ref }) => names.push(ref.name), statusChanged() {} });
  return { names, gaps: source.status().gaps.map(({ message }) => message) };
}

describe('openFiles', () => {
  it('reads the manifests all through a folder, but none that is hidden or a dependency', async () => {
    const files = { 'a.YAML': pod('a'), 'deep/b.json': pod('b'), 'c.txt': pod('c') };
    const { names } = await open({ ...files, '.git/d.yml': pod('d'), 'node_modules/e.yml': pod('e') });
    expect(names).toEqual(['a', 'b']);
  });

  it('keeps to the namespaces that are asked for', async () => {
    const { names } = await open({ 'a.json': pod('a'), 'b.json': pod('b', { namespace: 'bank' }) }, ['bank']);
    expect(names).toEqual(['b']);
  });

  it('reads on past a broken file, and names it', async () => {
    expect(await open({ 'a.yaml': 'a: [', 'b.json': pod('b') })).toEqual({
      names: ['b'],
      gaps: [expect.stringMatching(/a\.yaml: line 1/)],
    });
  });

  it('says that one object hides another, unless they are the same', async () => {
    const { gaps } = await open({ 'a.json': pod('p'), 'b.json': pod('p'), 'c.json': pod('p', { image: 'app:2' }) });
    expect(gaps).toEqual([expect.stringMatching(/^Pod p in .*b\.json is hidden by a later one in .*c\.json\.$/)]);
  });

  it('says that a dump has no events', async () => {
    const { gaps } = await open({ 'a.json': pod('a', { status: { containerStatuses: [{ name: 'app' }] } }) });
    expect(gaps).toEqual([expect.stringContaining('no events')]);
  });

  it('refuses a path that is missing, or that holds nothing to show', async () => {
    await expect(openFiles([join(tempTree(), 'gone')], [])).rejects.toThrow(/gone: there is no such file/);
    await expect(open({ 'a.yaml': '' })).rejects.toThrow('There is no pod or workload in');
  });
});
