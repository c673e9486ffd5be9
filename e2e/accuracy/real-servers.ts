import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { withReadOnly } from '../../lib/history/sqlite-file';
import type { Change } from '../../lib/model/api/change';
import type { ContainerPage } from '../../lib/model/api/container';
import type { Incidents } from '../../lib/model/api/incident';
import type { Action } from '../../lib/model/api/verdict';
import type { Lab } from '../../lab/lab';
import type { Probedeck } from '../support/probedeck';
import { until } from '../support/until';
import type { Label, Triage } from './judge';

export const REAL_SERVERS = fileURLToPath(new URL('../../lab/real-servers', import.meta.url));
export const MORE_SERVERS = fileURLToPath(new URL('../../lab/more-servers', import.meta.url));

/** A real program with one fault, in a namespace of its name. */
export interface ServerCase extends Label {
  name: string;
  file: string;
  /**
   * The kind of action that cures it. With "optional", a probe change that fits may be offered. With "delays", it
   * leaks: more memory may be offered, and must turn out to be only a delay.
   */
  click: 'probes' | 'rollback' | 'optional' | 'delays' | 'none';
  /** The kubectl arguments that break it once it is up. */
  step?: string[];
}

export async function readServerCases(folder: string): Promise<ServerCase[]> {
  const labels = JSON.parse(await readFile(join(folder, 'expected.json'), 'utf8')) as Record<string, ServerCase>;
  return Object.entries(labels).map(([name, label]) => ({
    ...label,
    name,
    file: join(folder, `${name}.yaml`),
    remedy: label.click === 'probes' || label.click === 'optional',
  }));
}

/** No route says which revisions were seen healthy, and only such a one is offered for a rollback. */
function wereSeenHealthy(probedeck: Probedeck, revisionUids: string[]): boolean {
  let seen = false;
  withReadOnly(join(probedeck.home, '.local/share/probedeck/probedeck.sqlite'), (database) => {
    const healthy = database.prepare('SELECT 1 FROM revisions WHERE version_uid = ? AND healthy_at IS NOT NULL');
    seen = revisionUids.every((uid) => healthy.get(uid));
  });
  return seen;
}

/** Resolves once its fault is in place. */
export async function breakServer(lab: Lab, probedeck: Probedeck, { name, file, step }: ServerCase): Promise<void> {
  await lab.kubectl(['apply', '-f', file]);
  if (!step) return;
  await lab.kubectl(['-n', name, 'rollout', 'status', 'deployment,statefulset', '--timeout=5m']);
  const uids = await lab.kubectl(['-n', name, 'get', 'replicasets', '-o', 'jsonpath={.items[*].metadata.uid}']);
  await until('the first revisions to be seen healthy', { withinMs: 60_000, everyMs: 200 }, () =>
    wereSeenHealthy(probedeck, uids.trim().split(' ')),
  );
  await lab.kubectl(['-n', name, ...step]);
}

export async function triageOf(probedeck: Probedeck, namespace: string): Promise<Triage> {
  const { containers } = (await probedeck.api<ContainerPage>(`containers?trouble=any&sort=harm&namespace=${namespace}`))
    .body;
  const { incidents } = (await probedeck.api<Incidents>('incidents')).body;
  return {
    containers,
    incidents: incidents.filter(({ containerIds }) => containers.some(({ id }) => containerIds.includes(id))),
  };
}

/** As its button does. */
export async function apply(probedeck: Probedeck, { request }: Action): Promise<Change> {
  const { status, body } = await probedeck.api<Change>('changes', { ...request, confirm: true });
  if (status >= 300) throw new Error(`The change was refused: ${JSON.stringify(body)}`);
  return body;
}
