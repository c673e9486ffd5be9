import type { Confidence } from '../../../model/api/verdict';
import { amountOf, formatCpu } from '../../../model/kubernetes/quantity';
import type { Replica } from '../../../model/kubernetes/workload';
import type { Facts } from '../../facts/fact';
import { passingSamples } from '../../facts/queries';
import { withLimit, type Proposal } from './proposal';

/** In cores. */
const FIRST_STEP = { limit: 0.5, request: 0.1 };
const STEP_CORES = 0.05;
/** How many times its present limit a throttled container is given. */
const FACTOR = { min: 1.5, max: 4 };
/** The slowest attempt of a test, over its fastest. */
const MAX_SPREAD = 1.5;
const SLEEP = /\bsleep (\d{1,9})/;

function roundUp(cores: number): string {
  return formatCpu(Math.ceil(cores / STEP_CORES - 1e-9) * STEP_CORES);
}

function higherLimit(facts: Facts, replica: Replica, next: string, reasoning: string): Proposal {
  const { cpuLimit: podLimit } = replica.pod.spec;
  if ((amountOf(next) ?? 0) > (amountOf(podLimit) ?? Infinity)) {
    return {
      advice: `The container may need more CPU, but the pod's own limit is ${podLimit}. Raise spec.resources.limits.cpu of the pod.`,
    };
  }
  return {
    resources: withLimit('cpu', next, facts.observation.container.spec.resources, replica.spec.resources),
    label: `Raise CPU limit to ${next}`,
    firstStep: facts.find('scarce-cpu')?.data.how !== 'throttled',
    reasoning,
    instruction: `Try a CPU limit of ${next}.`,
  };
}

/** A wait for a busy node's CPU differs from one attempt to the next, and no CPU shortens a sleep. */
function takesFixedTime(facts: Facts): boolean {
  const failure = facts.find('failure', ({ response }) => response.kind === 'timeout')?.data;
  if (!failure) return false;
  const { settings, timing } = failure;
  if (Number(SLEEP.exec(settings.exec?.command?.join(' ') ?? '')?.[1]) >= timing.timeoutSeconds) return true;
  const times = passingSamples(facts, failure).map(({ seconds }) => seconds);
  const fastest = Math.min(...times);
  return times.length > 1 && fastest > timing.timeoutSeconds && Math.max(...times) < MAX_SPREAD * fastest;
}

/** For a container that responds or starts too slowly. */
export function moreCpu(facts: Facts, replica: Replica, confidence: Confidence): Proposal | null {
  const { cpuRequest, cpuLimit } = replica.spec.resources;
  const limit = amountOf(cpuLimit);
  const scarce = facts.find('scarce-cpu')?.data;
  if (limit && scarce?.how === 'throttled') {
    const factor = Math.min(FACTOR.max, Math.max(FACTOR.min, 1 / (1 - scarce.share)));
    const reasoning = `With a limit of ${cpuLimit}, the container was throttled in ${Math.round(scarce.share * 100)}% of recent CPU periods. The new limit is sized from that share.`;
    return higherLimit(facts, replica, roundUp(limit * factor), reasoning);
  }
  if (scarce?.how === 'limit') {
    const reasoning = `The limit of ${cpuLimit} is low, but throttling was not measured.`;
    return higherLimit(facts, replica, formatCpu(FIRST_STEP.limit), reasoning);
  }

  // Many containers have no request, so that alone is too little to act on while the cause is in doubt.
  const lacksRequest = scarce?.how === 'request' || (!amountOf(cpuRequest) && confidence !== 'possible');
  if (!lacksRequest || replica.pod.spec.cpuLimit || (limit && limit < FIRST_STEP.request)) return null;
  if (takesFixedTime(facts)) return null;
  const next = formatCpu(FIRST_STEP.request);
  return {
    resources: { cpuRequest: next },
    label: `Request ${next} of CPU`,
    firstStep: true,
    reasoning: `With ${cpuRequest ? `a request of ${cpuRequest}` : 'no CPU request'}, the container gets little CPU on a busy node. Whether its node is busy was not measured.`,
    instruction: `Try a CPU request of ${next}.`,
  };
}
