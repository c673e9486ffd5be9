import type { FailureKind } from '../model/failure';
import type { Neighbour } from './context';
import { failuresOf, firstOf, lastOf, RECENT_MS } from './events';
import type { Evidence } from './evidence';
import { healthyReplicas } from './findings';
import type { Symptom } from './trouble';

/** Troubles that begin this close in time may have one cause. */
export const TOGETHER_MS = 2 * 60_000;

/** The ways of failing that a sick node can bring about. A 404 is not one. */
const AMBIENT_KINDS: FailureKind[] = ['timeout', 'refused', 'reset', 'unreachable', 'runtime-error'];

export function isAmbient({ faults, symptoms }: Evidence): boolean {
  return faults.length > 0
    ? faults.every(({ kind, opaque }) => opaque || AMBIENT_KINDS.includes(kind))
    : symptoms.every(({ ending, probe }) => probe !== null || ending?.by === 'node' || ending?.by === 'unknown');
}

/** When a symptom began, as nearly as events tell. */
export function onsetOf({ replica, probe, trouble }: Symptom): number {
  const failures = failuresOf(replica, probe ?? undefined);
  const since = lastOf(failures) - RECENT_MS;
  const first = firstOf(failures.filter(({ lastAt }) => lastAt >= since));
  if (first < Infinity) return first;
  const { status, pod } = replica;
  return (trouble === 'restarting' ? status?.termination?.finishedAt : pod.readyChangedAt) ?? pod.createdAt;
}

/** The one node that a container fails on while its replicas elsewhere are fine, if there is such a node. */
export function confinedTo(evidence: Evidence): { node: string; since: number } | null {
  const { symptoms } = evidence;
  const { node } = symptoms[0].replica.pod;
  if (!node || !isAmbient(evidence) || symptoms.some(({ replica }) => replica.pod.node !== node)) return null;
  const fineElsewhere = healthyReplicas(evidence).some(({ pod }) => pod.node !== node);
  return fineElsewhere ? { node, since: Math.min(...symptoms.map(onsetOf)) } : null;
}

export function neighboursByNode(troubled: Evidence[]): Map<string, Neighbour[]> {
  const byNode = new Map<string, Neighbour[]>();
  for (const evidence of troubled) {
    const confined = confinedTo(evidence);
    if (!confined) continue;
    const neighbours = byNode.get(confined.node) ?? [];
    const { namespace } = evidence.container.workload.ref;
    neighbours.push({ namespace, workload: workloadNameOf(evidence), since: confined.since });
    byNode.set(confined.node, neighbours);
  }
  return byNode;
}

export function workloadNameOf({ container: { workload } }: Evidence): string {
  return `${workload.ref.namespace}/${workload.ref.kind}/${workload.ref.name}`;
}
