import { DAY_MS } from '../../model/durations';
import { everyContainer } from '../../model/kubernetes/records';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { TriageContext } from '../context';
import type { Observation } from '../symptoms/observation';
import { isOnlyDelayed, longestOomKill } from '../symptoms/oom-kills';
import { fact, type Fact } from './fact';

const LOOK_BACK_MS = 7 * DAY_MS;

/** Another image may have fixed the leak. */
function imageRunsSince({ workload, spec }: WorkloadContainer): number {
  const dates = workload.versions
    .filter(({ template }) =>
      everyContainer(template).some(({ name, image }) => name === spec.name && image === spec.image),
    )
    .map(({ createdAt }) => createdAt);
  return dates.length > 0 ? Math.min(...dates) : 0;
}

/** What OOM kills under other limits show. They count whoever changed the limit, and after an undo too. */
function leakFacts({ container, symptoms }: Observation, { now, past }: TriageContext): Fact[] {
  const last = longestOomKill(symptoms.map(({ replica }) => replica));
  if (!last || last.whileStarting || !past) return [];
  const others = past
    .oomKills(Math.max(now - LOOK_BACK_MS, imageRunsSince(container)))
    .filter(({ limitBytes }) => limitBytes !== last.limitBytes);
  const kills = [...others, last].sort((a, b) => a.limitBytes - b.limitBytes);
  const leak = kills
    .flatMap((lower) => kills.map((higher) => ({ lower, higher })))
    .findLast(({ lower, higher }) => isOnlyDelayed(lower, higher));
  return leak ? [fact('leak', 'history', leak)] : [];
}

/** A node that runs out kills containers that are below their limits, and they are reported as OOMKilled too. */
function nodeMemoryFacts({ symptoms }: Observation, { node }: TriageContext): Fact[] {
  const names = symptoms.flatMap(({ ending, replica }) => (ending?.by === 'oom' ? (replica.pod.node ?? []) : []));
  const [first] = names;
  const allShort = names.every((name) => node?.(name)?.pressures.includes('MemoryPressure'));
  return first && allShort ? [fact('node-memory', 'node', { node: first })] : [];
}

function memoryUseFacts({ container: { replicas, spec } }: Observation, { metrics }: TriageContext): Fact[] {
  return replicas
    .flatMap((replica) => {
      const bytes = replica.spec.image === spec.image && metrics?.(replica.pod.ref.uid)?.memoryBytes;
      return bytes ? fact('memory-use', 'metrics', { bytes }, replica) : [];
    })
    .sort((a, b) => b.data.bytes - a.data.bytes)
    .slice(0, 1);
}

export function memoryFacts(observation: Observation, context: TriageContext): Fact[] {
  return [leakFacts, nodeMemoryFacts, memoryUseFacts].flatMap((factsOf) => factsOf(observation, context));
}
