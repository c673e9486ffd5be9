import { describe, expect, it } from 'vitest';
import { COMMANDS_WITH_SECRETS, unmarked } from '../../fixtures/secret-commands';
import { app, workload } from '../support/manifests';
import { idle, useNamespace, useProbedeck } from './fixtures';
import { tokenOf } from './shared-lab';

const SECRETS = {
  variable: 'tangerine-4711',
  plainVariable: 'eu-west-marzipan',
  header: 'walrus-0815',
  argument: 'quince-2342',
};

const namespace = useNamespace('secrets', [
  workload('Deployment', 'leaky', {
    containers: [
      app({
        env: { DB_PASSWORD: SECRETS.variable, REGION: SECRETS.plainVariable },
        command: ['sh', '-c', 'echo "connecting with $DB_PASSWORD"; echo "password=ZQa&ZQb ZQc"; sleep 3; exit 1'],
        livenessProbe: {
          httpGet: { port: 8080, httpHeaders: [{ name: 'X-Api-Key', value: SECRETS.header }] },
          initialDelaySeconds: 60,
        },
        readinessProbe: {
          exec: {
            command: ['sh', '-c', 'echo "denied for $DB_PASSWORD and $1"; exit 1', '--password', SECRETS.argument],
          },
          periodSeconds: 1,
        },
      }),
    ],
  }),
  idle('clients', {
    containers: COMMANDS_WITH_SECRETS.map((command, index) =>
      app({ name: `client-${index}`, livenessProbe: { exec: { command: unmarked(command) } } }),
    ),
  }),
]);
const probedeck = useProbedeck(['-n', namespace.name]);

function leaksIn(shown) {
  const text = JSON.stringify(shown);
  return [...Object.values(SECRETS), 'ZQa', 'ZQb', 'ZQc', tokenOf('admin')].filter((secret) => text.includes(secret));
}

describe('secrets', () => {
  it.each([
    ['probe output', '', 'denied for [masked] and [masked]'],
    ['the previous log', '/log', 'connecting with [masked]'],
  ])('are struck from %s', async (_, route, line) => {
    const { id } = await probedeck.container(namespace.name, 'leaky');
    const shown = async () => JSON.stringify(await probedeck.api(`containers/${id}${route}`));
    await expect.poll(shown).toContain(line);
    expect(leaksIn(await shown())).toEqual([]);
  });

  it('of any client are in no reply, kubectl command or export', async () => {
    const { containers } = (await probedeck.api('containers?q=clients&limit=200')).body;
    expect(containers).toHaveLength(COMMANDS_WITH_SECRETS.length);
    const request = { containerIds: containers.map(({ id }) => id), action: { type: 'ensure' } };
    const replies = await Promise.all([
      ...['findings', 'audit', ...containers.map(({ id }) => `containers/${id}`)].map((path) => probedeck.api(path)),
      probedeck.api('batches', { ...request, dryRun: true }),
      ...containers
        .slice(0, 10)
        .map(({ id, probes }) =>
          probedeck.api('changes', { containerId: id, probes: { readiness: probes.liveness }, dryRun: true }),
        ),
      ...['yaml', 'kustomize', 'helm', 'ytt', 'terraform'].map((format) =>
        probedeck.api(`batches/export?format=${format}`, request),
      ),
    ]);
    expect(replies.filter(({ status }) => status !== 200)).toEqual([]);
    expect(leaksIn([containers, replies])).toEqual([]);
    const gaps = new Set(JSON.stringify(replies).match(/MASKED_READINESS_1|FILL_IN_SECRET/g));
    expect([...gaps]).toEqual(['MASKED_READINESS_1', 'FILL_IN_SECRET']);
  });

  it('survive an edit of the probes as they were shown, and appear in no reply, Event or terminal line', async () => {
    const { id, probes } = await probedeck.container(namespace.name, 'leaky');
    const [before] = (await namespace.read('deployment/leaky')).spec.template.spec.containers;
    const slower = (probe) => ({ ...probe, timeoutSeconds: 9 });
    const request = {
      containerId: id,
      probes: { liveness: slower(probes.liveness), readiness: slower(probes.readiness) },
    };

    const preview = await probedeck.api('changes', { ...request, dryRun: true });
    const invalid = await probedeck.api('changes', { ...request, probes: { liveness: { successThreshold: 2 } } });
    const made = await probedeck.api('changes', request);
    expect((await namespace.read('deployment/leaky')).spec.template.spec.containers).toEqual([
      { ...before, livenessProbe: slower(before.livenessProbe), readinessProbe: slower(before.readinessProbe) },
    ]);
    const undone = await probedeck.api(`changes/${made.body.id}/undo`, {});
    const removed = await probedeck.api('changes', { ...request, probes: { liveness: null, readiness: null } });

    const paths = ['status', 'containers', `containers/${id}`, `containers/${id}/access`, 'changes'];
    const reads = await Promise.all([...paths, `changes/${made.body.id}`].map((path) => probedeck.api(path)));
    const replies = [preview, made, undone, removed, ...reads];
    expect(replies.filter(({ status }) => status !== 200)).toEqual([]);
    const events = await namespace.read('events', '--field-selector', 'source=probedeck');
    expect(leaksIn([replies, invalid, events, probedeck.output])).toEqual([]);
  });
});
