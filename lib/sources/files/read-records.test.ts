import { describe, expect, it } from 'vitest';
import { readRecords } from './read-records';

const spec = (container = {}) => ({ containers: [{ name: 'app', ...container }] });
const pod = (name, container?) => ({ apiVersion: 'v1', kind: 'Pod', metadata: { name }, spec: spec(container) });
const deployment = (name, template = { spec: spec() }) => ({
  apiVersion: 'apps/v1',
  kind: 'Deployment',
  metadata: { name },
  spec: { template },
});

function read(input) {
  const text = typeof input === 'string' ? input : JSON.stringify(input);
  const { records, problems } = readRecords({ name: 'f', text });
  return { names: records.map(({ record }) => `${record.ref.kind} ${record.ref.name}`), problems };
}

describe('readRecords', () => {
  it.each([
    ['a List', { apiVersion: 'v1', kind: 'List', items: [pod('a')] }],
    ['a List in a List', { kind: 'List', items: [null, { kind: 'List', items: [pod('a')] }] }],
    ['a PodList', { apiVersion: 'v1', kind: 'PodList', items: [{ metadata: { name: 'a' }, spec: spec() }] }],
    ['an array', [pod('a')]],
    ['an object with null fields', pod('a', { livenessProbe: null, ports: null })],
  ])('finds the pod in %s', (_, input) => {
    expect(read(input)).toEqual({ names: ['Pod a'], problems: [] });
  });

  it("passes over other kinds, another group's namesakes, patches and what is no object", () => {
    const others = [
      { apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' } },
      { ...deployment('d'), apiVersion: 'example.com/v1' },
      deployment('patch', { metadata: {} }),
      'text',
    ];
    expect(read(others)).toEqual({ names: [], problems: [] });
  });

  it.each([{ kind: 'deployment' }, { kind: 'Deployment ' }, { apiVersion: 'v1' }, { apiVersion: undefined }])(
    'says what a Deployment with %j needs',
    (mistake) => {
      expect(read({ ...deployment('web'), ...mistake }).problems).toEqual([
        'Cannot read Deployment web in f: it needs "apiVersion: apps/v1" and "kind: Deployment".',
      ]);
    },
  );

  it('keeps a probe as it is written, with the fields that it does not know', () => {
    const livenessProbe = { grpc: { port: 9000, mode: 'TLS' }, periodSeconds: '${PERIOD}' };
    const [{ record }] = readRecords({ name: 'f', text: JSON.stringify(pod('a', { livenessProbe })) }).records;
    expect(record.spec.containers[0].probes.liveness).toEqual(livenessProbe);
  });

  it('loses only the broken objects, and names the field of each', () => {
    expect(read([deployment('bad', { spec: spec({ livenessProbe: 'yes' }) }), pod(undefined), pod('good')])).toEqual({
      names: ['Pod good'],
      problems: [
        expect.stringContaining('Cannot read Deployment bad in f: spec.template.spec.containers.0.livenessProbe: '),
        expect.stringContaining('Cannot read a Pod in f: metadata.name: '),
      ],
    });
  });

  it.each([
    ['JSON', '['.repeat(20_000) + ']'.repeat(20_000)],
    ['YAML', `a: ${'['.repeat(20_000)}${']'.repeat(20_000)}`],
  ])('says that %s is nested too deeply', (_, text) => {
    expect(read(text).problems).toEqual([expect.stringMatching(/^Cannot read f: .*it is nested too deeply\.$/)]);
  });

  it('says that an object contains itself', () => {
    expect(read('apiVersion: v1\nkind: Pod\nmetadata: &m {name: a, labels: *m}').problems).toEqual([
      'Cannot read Pod a in f: an alias makes it contain itself.',
    ]);
  });
});
