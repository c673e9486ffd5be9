import { countOf, listOf } from '../../model/format';
import type { Cause } from '../../model/verdict';
import type { CauseRule, Evidence } from '../evidence';
import { confinedTo, isAmbient, TOGETHER_MS, workloadNameOf } from '../neighbourhood';

const ADVICE = 'No probe change will help: look at the node, or move the pod off it.';

function otherwise({ faults: [fault] }: Evidence): Cause[] {
  if (fault?.kind === 'timeout') return ['timeout', 'hang', 'network'];
  return fault?.kind === 'refused' ? ['slow-start', 'network'] : ['network'];
}

export const nodePressure: CauseRule = (evidence) => {
  const { symptoms, node, neighbours } = evidence;
  if (!isAmbient(evidence)) return null;

  const nodes = [...new Set(symptoms.map(({ replica }) => replica.pod.node))].map((name) =>
    name ? node?.(name) : undefined,
  );
  const [first] = nodes;
  // If it fails on a sound node too, the node is not what it has in common.
  if (first && nodes.every((each) => each?.pressures.length)) {
    return {
      cause: 'node-pressure',
      confidence: confinedTo(evidence) ? 'likely' : 'possible',
      alternatives: otherwise(evidence),
      summary: `Its node, ${first.name}, reports ${listOf(first.pressures)}.`,
      advice: ADVICE,
    };
  }

  const confined = confinedTo(evidence);
  if (!confined) return null;
  const alike = (neighbours?.(confined.node) ?? []).filter(
    ({ workload, since }) => workload !== workloadNameOf(evidence) && Math.abs(since - confined.since) <= TOGETHER_MS,
  );
  const others = new Set(alike.map(({ workload }) => workload)).size;
  if (others === 0) return null;
  return {
    cause: 'node-pressure',
    confidence: others > 1 ? 'likely' : 'possible',
    alternatives: otherwise(evidence),
    summary: `Unrelated workloads on node ${confined.node} began to fail together.`,
    because: [
      `${countOf(others, 'other workload')} began to fail there within two minutes of it, and their replicas elsewhere are fine.`,
    ],
    advice: ADVICE,
  };
};
