import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { PROBE_TYPES } from '../../lib/model/probe/probe';
import { editBetween } from '../../lib/model/probe/probe-edit';
import { validateProbe } from '../../lib/model/probe/validation';
import { startApiProxy } from './api-proxy';
import { idle, useNamespace, useProbedeck } from './fixtures';
import { tokenOf } from './shared-lab';

const SEED = 2;

// Paused, so that the lab makes no ReplicaSet for each of the many templates.
const namespace = useNamespace('properties', [idle('subject', { spec: { paused: true } })]);
const probedeck = useProbedeck(['-n', namespace.name]);

/** Mostly valid, so that an invalid probe tends to have a single fault. */
const mostly = (valid, invalid) =>
  fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...valid) }, { weight: 1, arbitrary: fc.constantFrom(...invalid) });
const some = (fields, requiredKeys = []) => fc.record(fields, { requiredKeys, noNullPrototype: true });

const port = mostly(
  [1, 8080, 65535, 'http', 'a-1', '1a', 'fifteen-letters'],
  [0, -1, 65536, '', '8080', 'HTTP', '-a', 'a-', 'a--b', 'a_b', 'sixteen--letters', 'abcdefghijklmnop'],
);
const header = fc.record({ name: mostly(['Accept', 'X-1'], ['', 'X_Y', 'a b', 'é']), value: fc.constantFrom('', 'a') });
const handler = fc.oneof(
  fc.record({
    httpGet: some(
      {
        port,
        path: fc.constantFrom('', '/', 'up', '/up?full=1'),
        scheme: mostly(['', 'HTTP', 'HTTPS'], ['http', 'FTP']),
        httpHeaders: fc.array(header, { maxLength: 2 }),
      },
      ['port'],
    ),
  }),
  fc.record({ tcpSocket: fc.record({ port }) }),
  fc.record({ grpc: some({ port, service: fc.constantFrom('', 'shop.Cart') }, ['port']) }),
  fc.record({ exec: fc.record({ command: mostly([['true'], [''], ['sh', '-c', 'exit 0']], [[]]) }) }),
);
const seconds = mostly([0, 1, 30, 2 ** 31 - 1], [-1, 1.5, 2 ** 31]);
const timing = some({
  initialDelaySeconds: seconds,
  periodSeconds: seconds,
  timeoutSeconds: seconds,
  failureThreshold: seconds,
  successThreshold: mostly([0, 1], [-1, 2]),
  terminationGracePeriodSeconds: mostly([1, 30], [0, -1]),
});
const typedProbe = fc.record({
  type: fc.constantFrom(...PROBE_TYPES),
  probe: fc
    .tuple(mostly([1], [0, 2]), fc.tuple(handler, handler), timing)
    .map(([count, handlers, numbers]) => Object.assign({}, ...handlers.slice(0, count), numbers)),
});

/** Straight to the API server: kubectl takes too long to start, hundreds of times over. */
async function openSubject() {
  const { cluster } = await startApiProxy();
  const url = `${cluster.server}/apis/apps/v1/namespaces/${namespace.name}/deployments/subject`;
  const headers = { Authorization: `Bearer ${tokenOf('admin')}`, 'Content-Type': 'application/json-patch+json' };
  return {
    spec: async () => (await (await fetch(url, { headers })).json()).spec,
    async accepts(type, value) {
      const body = JSON.stringify([{ op: 'add', path: `/spec/template/spec/containers/0/${type}Probe`, value }]);
      const response = await fetch(`${url}?dryRun=All`, { method: 'PATCH', headers, body });
      await response.arrayBuffer();
      return response.ok;
    },
  };
}

describe('for any probe', () => {
  it('validation agrees with the API server', async () => {
    const subject = await openSubject();
    const answers = new Set();
    const agrees = fc.asyncProperty(typedProbe, async ({ type, probe }) => {
      const accepted = await subject.accepts(type, probe);
      answers.add(accepted);
      expect(validateProbe(type, probe).length === 0).toBe(accepted);
    });
    await fc.assert(agrees, { seed: SEED, numRuns: 300 });
    expect(answers.size).toBe(2);
  });

  it('a change followed by its undo leaves the object as it was', async () => {
    const subject = await openSubject();
    const { id, probes } = await probedeck.container(namespace.name, 'subject');
    const original = await subject.spec();
    const valid = typedProbe.filter(({ type, probe }) => validateProbe(type, probe).length === 0);
    const restores = fc.asyncProperty(valid, async ({ type, probe }) => {
      const edit = editBetween(probes[type], probe);
      const made = await probedeck.api('changes', { containerId: id, probes: { [type]: edit } });
      expect(made).toMatchObject({ status: 200 });
      expect(await subject.spec()).not.toEqual(original);
      await probedeck.api(`changes/${made.body.id}/undo`, {});
      expect(await subject.spec()).toEqual(original);
    });
    await fc.assert(restores, { seed: SEED, numRuns: 25, endOnFailure: true });
  });
});
