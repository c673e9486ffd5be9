import { describe, expect, it } from 'vitest';
import { parseFile } from './manifest-file';

const spec = (container = {}) => ({ containers: [{ name: 'app', ...container }] });
const pod = (name, container?) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name }, spec: spec(container) });
const deployment = (name, template = { spec: spec() }) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name },
  spec: { template },
});

async function read(input) {
  const found = { name: 'f.yaml', path: '/f.yaml', stamp: '', size: 0 };
  const { candidates, gaps } = await parseFile(found, Buffer.from(JSON.stringify(input, null, 1)));
  const records = candidates.flatMap(({ object }) => object?.record ?? []);
  return {
    records,
    names: records.map(({ ref }) => `${ref.kind} ${ref.name}`),
    problems: [...gaps, ...candidates.flatMap(({ gap }) => gap ?? [])].map(({ message }) => message),
  };
}

describe('the objects of a file', () => {
  it.each([
    ['a List', { apiVersion: 'v1', kind: 'List', items: [pod('a')] }],
    ['a List in a List', { kind: 'List', items: [null, { kind: 'List', items: [pod('a')] }] }],
    ['a PodList', { apiVersion: 'v1', kind: 'PodList', items: [{ metadata: { name: 'a' }, spec: spec() }] }],
    ['an array', [pod('a')]],
    ['an object with null fields', pod('a', { livenessProbe: null, ports: null })],
    ['an object with only a generateName', { ...pod(), metadata: { generateName: 'a-' } }],
  ])('finds the pod in %s', async (_, input) => {
    expect(await read(input)).toMatchObject({ names: ['Pod a'], problems: [] });
  });

  it('names a nameless object for its file', async () => {
    expect((await read({ ...pod(), metadata: undefined })).names).toEqual(['Pod f']);
  });

  it.each(['extensions/v1beta1', 'apps/v1beta2'])('reads a Deployment of %s', async (apiVersion) => {
    expect((await read({ ...deployment('old'), apiVersion })).names).toEqual(['Deployment old']);
  });

  it.each([
    [{}, 'workload'],
    [{ status: {} }, 'workload'],
    [{ status: { phase: 'Running' } }, 'pod'],
    [{ metadata: { name: 'a', uid: '1' } }, 'pod'],
  ])('reads a Pod with %j as a %s', async (fields, type) => {
    expect((await read({ ...pod('a'), ...fields })).records).toMatchObject([{ type }]);
  });

  it("passes over other kinds, another group's kinds of the same name, patches, values and what is no object", async () => {
    const others = [
      { apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' } },
      { ...deployment('d'), apiVersion: 'example.com/v1' },
      deployment('patch', { metadata: {} }),
      { kind: 'Deployment', replicaCount: 2 },
      'text',
    ];
    expect(await read(others)).toMatchObject({ names: [], problems: [] });
  });

  it.each([{ kind: 'deployment' }, { kind: 'Deployment ' }, { apiVersion: 'v1' }, { apiVersion: undefined }])(
    'says what a Deployment with %j needs',
    async (mistake) => {
      expect((await read({ ...deployment('web'), ...mistake })).problems).toEqual([
        expect.stringMatching(
          /^Cannot read Deployment web in f.yaml:\d: it needs "apiVersion: apps\/v1" and "kind: Deployment".$/,
        ),
      ]);
    },
  );

  it('keeps a probe as it is written, with the fields that it does not know', async () => {
    const livenessProbe = { grpc: { port: 9000, mode: 'TLS' }, periodSeconds: '${PERIOD}' };
    const { records } = await read(pod('a', { livenessProbe }));
    expect(records[0].template.containers[0].probes.liveness).toEqual(livenessProbe);
  });

  it.each([
    [{ spec: spec({ livenessProbe: 'yes' }) }, 'f.yaml:14: spec.template.spec.containers.0.livenessProbe: '],
    [spec(), 'f.yaml:9: it has no spec.template.spec.containers'],
    [{ spec: { containers: [{ name: 'a' }, { name: 'a' }] } }, 'has two containers named a'],
  ])('loses only the broken object, and names its line: %j', async (template, problem) => {
    expect(await read([deployment('bad', template), pod('good')])).toMatchObject({
      names: ['Pod good'],
      problems: [expect.stringContaining(problem)],
    });
  });
});
