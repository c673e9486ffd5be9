import { amountOf, formatMemory, MEBIBYTE } from '../../../model/kubernetes/quantity';
import { everyContainer } from '../../../model/kubernetes/records';
import type { Replica, WorkloadContainer } from '../../../model/kubernetes/workload';
import { sumOf } from '../../../model/text/format';
import type { Facts } from '../../facts/fact';
import { lineThat } from '../../facts/queries';
import { healthyReplicas } from '../../symptoms/observation';
import { withLimit, type Proposal } from './proposal';

const FIRST_STEP = 2;
/** Over the measured use, which is that of one moment. */
const HEADROOM = 1.5;
const STEP_BYTES = 16 * MEBIBYTE;
/** A container runtime needs some of the limit to start the process at all. */
const MIN_LIMIT_BYTES = 32 * MEBIBYTE;
/** The runtime reached a cap of its own, which the container's limit does not move. */
const OWN_CAP = /OutOfMemory(?:Error|Exception)|heap out of memory|Allowed memory size of/i;

/** Whether the limit is what ended it. An app's own report of too little memory does not show that. */
function reachedLimit(facts: Facts): boolean {
  const cannotStart = facts.find('obstacle') ?? facts.find('ending', ({ by }) => by === 'start-error');
  return Boolean(
    facts.find('ending', ({ by }) => by === 'oom') ??
    facts.find('usual-ending', ({ by }) => by === 'oom') ??
    (cannotStart && lineThat(facts, 'oom')),
  );
}

/** A higher limit that the same image is running well with, as when a rollout lowered it. */
function provenLimit(container: WorkloadContainer, limit: number, now: number): string | undefined {
  return healthyReplicas(container, now)
    .filter(({ spec }) => spec.image === container.spec.image)
    .flatMap(({ spec }) => spec.resources.memoryLimit ?? [])
    .find((quantity) => (amountOf(quantity) ?? 0) > limit);
}

/** The limit that the same image had in the revision before this one. */
function formerLimit({ workload, spec }: WorkloadContainer): string | null {
  const [, former] = workload.versions.toSorted((a, b) => (b.sequence ?? 0) - (a.sequence ?? 0));
  const same =
    former && everyContainer(former.template).find(({ name, image }) => name === spec.name && image === spec.image);
  return same?.resources.memoryLimit ?? null;
}

function size(facts: Facts, quantity: string, limit: number): { next: string; firstStep: boolean; reasoning: string } {
  const proven = provenLimit(facts.observation.container, limit, facts.now);
  // Use below the limit says nothing of the peak that was killed. Only a pod with more room can show that.
  const used = facts.find('memory-use', ({ bytes }) => bytes > limit)?.data.bytes;
  if (used && HEADROOM * used < (amountOf(proven) ?? Infinity)) {
    const next = formatMemory(Math.ceil((HEADROOM * used) / STEP_BYTES) * STEP_BYTES);
    const reasoning = `A pod with the same image and more room uses ${formatMemory(used)}. The new limit is ${HEADROOM} times that, rounded up.`;
    return { next, firstStep: false, reasoning };
  }
  if (proven)
    return { next: proven, firstStep: false, reasoning: `Older pods with the same image are healthy with ${proven}.` };
  if (limit < MEBIBYTE && quantity.endsWith('m')) {
    const next = formatMemory(Math.max(MIN_LIMIT_BYTES, limit * 1000 * MEBIBYTE));
    return {
      next,
      firstStep: false,
      reasoning: `In ${quantity}, "m" means thousandths of a byte. "Mi" was probably meant.`,
    };
  }
  const bytes = Math.max(MIN_LIMIT_BYTES, FIRST_STEP * limit);
  const former = formerLimit(facts.observation.container);
  if (former && (amountOf(former) ?? 0) > bytes)
    return { next: former, firstStep: true, reasoning: `The previous revision gave the same image ${former}.` };
  return {
    next: formatMemory(bytes),
    firstStep: true,
    reasoning: `The container was killed at ${quantity}, so how much it needs could not be measured.`,
  };
}

/** What the pod's own limit leaves for this container, if the others use all that they may. */
function roomInPod({ pod, spec }: Replica): number {
  const others = everyContainer(pod.spec).filter(({ name, role }) => name !== spec.name && role !== 'init');
  const taken = others.map(({ resources }) => amountOf(resources.memoryLimit ?? resources.memoryRequest) ?? 0);
  return (amountOf(pod.spec.memoryLimit) ?? Infinity) - (spec.role === 'init' ? 0 : sumOf(taken));
}

/** For a container that runs out of memory. */
export function moreMemory(facts: Facts, replica: Replica): Proposal | null {
  const { resources: running } = replica.spec;
  const limit = amountOf(running.memoryLimit);
  if (!reachedLimit(facts)) return null;
  if (facts.find('line', ({ means, text }) => means === 'oom' && OWN_CAP.test(text)))
    return { advice: "The app also reached its own heap limit. Raise that and the container's memory limit together." };

  const sized = limit && running.memoryLimit ? size(facts, running.memoryLimit, limit) : null;
  const podLimit = replica.pod.spec.memoryLimit;
  if (podLimit && (amountOf(sized?.next) ?? Infinity) > roomInPod(replica)) {
    return {
      advice: `The pod's own memory limit of ${podLimit} leaves this container too little room. Raise spec.resources.limits.memory of the pod, or look for a memory leak.`,
    };
  }
  if (!sized) return null;
  const { next, ...basis } = sized;
  return {
    ...basis,
    resources: withLimit('memory', next, facts.observation.container.spec.resources, running),
    label: `Raise memory limit to ${next}`,
    instruction: `Raise the memory limit to ${next}, or look for a memory leak.`,
  };
}
