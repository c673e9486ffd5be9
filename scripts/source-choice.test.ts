import { delimiter } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hasCluster, namesSource } from './source-choice';
import { tempTree } from './temp-tree';

describe('namesSource', () => {
  it.each(['--kubeconfig a', '--kubeconfig=a', '--context prod', '-f dump.json', '-fdump.json', '--port 0 --demo'])(
    'is true of %s',
    (flags) => expect(namesSource(flags.split(' '))).toBe(true),
  );

  it.each(['--port 0 --no-open', '-n shop', '-nfrontend', '--label demo', '--read-only'])('is false of %s', (flags) =>
    expect(namesSource(flags.split(' '))).toBe(false),
  );
});

describe('hasCluster', () => {
  function findsCluster(files: Record<string, string>, env: Record<string, string> = {}): boolean {
    const folder = tempTree(files);
    return hasCluster({ env, home: folder, cwd: folder });
  }

  it('finds nothing on a new machine', () => {
    expect(findsCluster({})).toBe(false);
  });

  it('counts a broken ~/.kube/config, so that its owner hears what is wrong with it', () => {
    expect(findsCluster({ '.kube/config': '{ not yaml' })).toBe(true);
  });

  it('needs only one of the files in KUBECONFIG to exist', () => {
    expect(findsCluster({ second: '' }, { KUBECONFIG: ['first', 'second'].join(delimiter) })).toBe(true);
  });

  it('ignores ~/.kube/config when KUBECONFIG is set, as kubectl does', () => {
    expect(findsCluster({ '.kube/config': '' }, { KUBECONFIG: `missing${delimiter}` })).toBe(false);
  });

  it('treats an empty KUBECONFIG as unset', () => {
    expect(findsCluster({ '.kube/config': '' }, { KUBECONFIG: '' })).toBe(true);
  });

  it('needs no file inside a pod', () => {
    expect(findsCluster({}, { KUBERNETES_SERVICE_HOST: '127.0.0.1' })).toBe(true);
  });
});
