import { isMeshProxy } from '../../model/mesh';
import { isActive, type ContainerStatus, type EventRecord, type NodeRecord, type PodSpec } from '../../model/records';
import type { Replica, WorkloadContainer } from '../../model/workload';
import { readMessage, type Line } from '../signatures/match';
import { eventsOf, firstOf, RECENT_MS, secondsBetween } from './events';

/** The step of a pod's life at which it is held up. */
export type Stage =
  | 'admission'
  | 'scheduling'
  | 'volume'
  | 'sandbox'
  | 'image'
  | 'config'
  | 'hook'
  | 'command'
  | 'init'
  | 'eviction'
  | 'node'
  | 'unexplained';

/** Why a pod does not run, in Kubernetes' own words. */
export interface Obstacle {
  stage: Stage;
  reason: string;
  line: Line | null;
  /** The line is an event's, and takes the right to read those. */
  fromEvent: boolean;
  since: number;
}

/** An app declares no time to be scheduled, pulled, mounted or, without a startup probe, ready. */
export const START_ALLOWANCE_SECONDS = 60;
/** For what is slow and has not failed: an init container, or a pull. */
const LONG_ALLOWANCE_SECONDS = { init: 90, pull: 300 };

const STAGES_OF_WAITING: Record<string, Stage> = {
  ErrImagePull: 'image',
  ImagePullBackOff: 'image',
  ErrImageNeverPull: 'image',
  InvalidImageName: 'image',
  ImageInspectError: 'image',
  RegistryUnavailable: 'image',
  SignatureValidationFailed: 'image',
  CreateContainerConfigError: 'config',
  CreateContainerError: 'command',
  RunContainerError: 'command',
  PostStartHookError: 'hook',
};
const STAGES_OF_EVENTS: Record<string, Stage> = {
  FailedMount: 'volume',
  FailedAttachVolume: 'volume',
  FailedMapVolume: 'volume',
  FailedCreatePodSandBox: 'sandbox',
  FailedCreatePodContainer: 'sandbox',
  NetworkNotReady: 'sandbox',
};
/** Waiting for these changes nothing. Others, such as a refused connection or a full node, often pass. */
const FINAL = ['missing-object', 'not-found', 'login', 'dns', 'oom', 'command'];

function obstacle(stage: Stage, reason: string, since: number, line: Line | null = null): Obstacle {
  return { stage, reason, line, fromEvent: false, since };
}

function lineOf(message: string | undefined, secrets: string[] = []): Line | null {
  return message ? readMessage(message, 'kubernetes', secrets) : null;
}

/** With the newest of the events' messages that says something, unless it has a telling one of its own. */
function withEvents(found: Obstacle, events: EventRecord[], secrets?: string[]): Obstacle {
  const lines = events.flatMap(({ message }) => lineOf(message, secrets) ?? []);
  const telling = lines.filter(({ means }) => means !== 'harmless');
  const line = found.line?.means ? null : (telling.findLast(({ means }) => means) ?? telling.at(-1) ?? lines.at(-1));
  return line ? { ...found, line, fromEvent: true } : found;
}

/** What befalls a pod as a whole is told once, in the row of this container. */
export function speaksForPod({ containers }: PodSpec, name: string): boolean {
  return (containers.find((container) => !isMeshProxy(container)) ?? containers[0])?.name === name;
}

function ofWaiting(replica: Replica, { waitingReason, waitingMessage, termination }: ContainerStatus): Obstacle | null {
  const { pod } = replica;
  const stage = STAGES_OF_WAITING[waitingReason ?? ''];
  // One that has run and failed is in a loop, and its termination says more.
  if (!stage || !waitingReason || (termination && (stage === 'command' || stage === 'hook'))) return null;
  const events = eventsOf(replica, 'Failed', 'InspectFailed', 'ErrImageNeverPull', 'FailedPostStartHook').filter(
    ({ message }) => !/^Error: \w+$/.test(message),
  );
  const since = Math.min(firstOf(events), termination?.finishedAt ?? pod.createdAt);
  return withEvents(obstacle(stage, waitingReason, since, lineOf(waitingMessage, pod.secrets)), events, pod.secrets);
}

/** For a pod in which nothing runs, and no container says why. */
function ofCreation(replica: Replica, now: number): Obstacle | null {
  const { pod } = replica;
  if (!pod.node && pod.statuses.length === 0) {
    const { reason = 'Pending', message, at } = pod.problem ?? {};
    const found = obstacle('scheduling', reason, at ?? pod.createdAt, lineOf(message));
    return message ? found : withEvents(found, eventsOf(replica, 'FailedScheduling'));
  }
  const waits = ({ state, waitingReason }: ContainerStatus): boolean =>
    state === 'waiting' && ['ContainerCreating', 'PodInitializing', null].includes(waitingReason);
  if (!pod.statuses.every(waits)) return null;
  const last = replica.events.findLast(({ reason }) => reason in STAGES_OF_EVENTS || reason === 'Pulling');
  const stage = STAGES_OF_EVENTS[last?.reason ?? ''];
  if (last && stage) {
    const events = replica.events.filter(({ reason }) => STAGES_OF_EVENTS[reason] === stage);
    return withEvents(obstacle(stage, last.reason, firstOf(events)), events, pod.secrets);
  }
  const since = Math.max(pod.createdAt, ...eventsOf(replica, 'Scheduled').map(({ lastAt }) => lastAt));
  if (last)
    return secondsBetween(last.lastAt, now) > LONG_ALLOWANCE_SECONDS.pull ? obstacle('image', 'Pulling', since) : null;
  // The pull may be another container's, whose events this one does not have.
  const patience = pod.statuses.length > 1 ? LONG_ALLOWANCE_SECONDS.pull : 2 * START_ALLOWANCE_SECONDS;
  const reason = replica.status?.waitingReason ?? 'Pending';
  return secondsBetween(since, now) > patience ? obstacle('unexplained', reason, since) : null;
}

/** The node's controller marks the pods of a node that is gone as unready, and leaves their containers as they were. */
function ofNode(replica: Replica, node: NodeRecord | undefined): Obstacle | null {
  const { pod } = replica;
  const event = eventsOf(replica, 'NodeNotReady').at(-1);
  const markedUnready = !pod.ready && pod.statuses.length > 0 && pod.statuses.every(({ ready }) => ready);
  if (node ? !node.pressures.includes('NotReady') : !(event && markedUnready)) return null;
  return obstacle('node', 'NodeNotReady', node?.since ?? event?.lastAt ?? pod.readyChangedAt ?? pod.createdAt);
}

function ofPod(replica: Replica, now: number): Obstacle | null {
  const { pod } = replica;
  if (pod.problem?.reason !== 'ReadinessGatesNotReady') return ofCreation(replica, now);
  const since = Math.max(pod.problem.at ?? pod.createdAt, replica.status?.startedAt ?? 0);
  return obstacle('unexplained', pod.problem.reason, since, lineOf(pod.problem.message));
}

function ofInit({ spec, status }: Replica, now: number): Obstacle | null {
  const since = spec.role === 'init' ? status?.startedAt : null;
  return since && secondsBetween(since, now) > LONG_ALLOWANCE_SECONDS.init ? obstacle('init', 'Running', since) : null;
}

/** Null while the pod is within a normal start, unless the message is already final. */
export function obstacleOf(replica: Replica, now: number, node?: NodeRecord): Obstacle | null {
  const { pod, spec, status } = replica;
  if (!isActive(pod)) return null;
  const forPod = speaksForPod(pod.spec, spec.name);
  const lostNode = forPod ? ofNode(replica, node) : null;
  if (lostNode) return lostNode;
  const found = (status && ofWaiting(replica, status)) ?? (forPod ? ofPod(replica, now) : ofInit(replica, now));
  if (!found) return null;
  const final = FINAL.includes(found.line?.means ?? '') || ['config', 'command', 'hook'].includes(found.stage);
  return final || secondsBetween(found.since, now) > START_ALLOWANCE_SECONDS ? found : null;
}

/** For a pod that is over, or is being deleted from a node that will never confirm it. */
export function lossOf(replica: Replica, node: NodeRecord | undefined): Obstacle | null {
  const { pod, spec, status } = replica;
  if (!speaksForPod(pod.spec, spec.name)) return null;
  if (pod.deleting) return pod.phase === 'Running' ? ofNode(replica, node) : null;
  if (pod.phase !== 'Failed' || !pod.problem) return null;
  const { reason, message, at } = pod.problem;
  const since = at ?? eventsOf(replica, reason).at(-1)?.lastAt ?? status?.termination?.finishedAt ?? pod.createdAt;
  if (reason === 'DeadlineExceeded') return obstacle('unexplained', reason, since, lineOf(message));
  const rejected = /^(OutOf|NodeAffinity|NodePorts|UnexpectedAdmissionError)/.test(reason);
  return obstacle(rejected ? 'scheduling' : 'eviction', reason, since, lineOf(message));
}

/** For a workload whose controller is refused the pods that it wants. */
export function refusalOf({ workload, spec, replicas }: WorkloadContainer, now: number): Obstacle | null {
  const { record, events, podSpec } = workload;
  const last = events.at(-1);
  if (!record || !(last ?? record.rollout.refusal) || !speaksForPod(podSpec, spec.name)) return null;
  const { refusal, replicas: wanted } = record.rollout;
  const current = replicas.filter(({ pod, outdated }) => isActive(pod) && !outdated);
  const newestPodAt = Math.max(0, ...replicas.map(({ pod }) => pod.createdAt));
  const lacksPods = wanted === null ? now - (last?.lastAt ?? 0) < 2 * RECENT_MS : current.length < wanted;
  if (!lacksPods || (!refusal && (last?.lastAt ?? 0) < newestPodAt + (wanted === null ? 1 : 0))) return null;
  const found = obstacle(
    'admission',
    'FailedCreate',
    last?.firstAt ?? Math.max(newestPodAt, record.createdAt),
    lineOf(refusal),
  );
  return refusal ? found : withEvents(found, events);
}
