import { isActive, type ContainerStatus, type NodeRecord } from '../../model/kubernetes/records';
import type { Replica } from '../../model/kubernetes/workload';
import { eventsOf, firstOf, lastOf, secondsBetween } from './events';
import {
  lineOf,
  obstacle,
  representsPod,
  START_ALLOWANCE_SECONDS,
  withEvents,
  type Obstacle,
  type PodStage,
} from './obstacle';

// Pods that should be running by now, but are blocked.

/** For what is slow and has not failed: an init container, a pull, and a node that is on its way. */
const LONG_ALLOWANCE_SECONDS = { init: 90, pull: 300, node: 300 };

const STAGES_OF_WAITING: Record<string, PodStage> = {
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
const STAGES_OF_EVENTS: Record<string, PodStage> = {
  FailedMount: 'volume',
  FailedAttachVolume: 'volume',
  FailedMapVolume: 'volume',
  FailedCreatePodSandBox: 'sandbox',
  FailedCreatePodContainer: 'sandbox',
  NetworkNotReady: 'sandbox',
};
const PROGRESS = ['Scheduled', 'SuccessfulAttachVolume', 'Pulling', 'Pulled'];
/** Waiting for these changes nothing. Others, such as a refused connection or a full node, often pass. */
const FINAL = ['missing-object', 'not-found', 'login', 'dns', 'oom', 'command'];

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

function ofScheduling(replica: Replica, now: number): Obstacle | null {
  const { pod } = replica;
  const { reason = 'Pending', message, at } = pod.problem ?? {};
  const found = obstacle('scheduling', reason, at ?? pod.createdAt, lineOf(message));
  // A queue keeps the pods of a Job behind a gate for as long as it likes.
  if (reason === 'SchedulingGated' && pod.owner?.kind === 'Job') return null;
  const expected = reason === 'SchedulingGated' || eventsOf(replica, 'TriggeredScaleUp', 'Nominated').length > 0;
  if (expected && secondsBetween(found.since, now) < LONG_ALLOWANCE_SECONDS.node) return null;
  return message ? found : withEvents(found, eventsOf(replica, 'FailedScheduling'));
}

function isBeingCreated({ state, waitingReason }: ContainerStatus): boolean {
  return state === 'waiting' && ['ContainerCreating', 'PodInitializing', null].includes(waitingReason);
}

/** For a container that has yet to run, where no other is in its way. */
function ofCreation(replica: Replica, now: number): Obstacle | null {
  const { pod, status } = replica;
  const isInit = ({ name }: ContainerStatus): boolean =>
    Boolean(pod.spec.initContainers?.some((init) => init.name === name));
  const isDone = (other: ContainerStatus): boolean =>
    isInit(other) ? other.state === 'terminated' && other.termination?.exitCode === 0 : other.started;
  if ((status && !isBeingCreated(status)) || !pod.statuses.every((other) => isBeingCreated(other) || isDone(other)))
    return null;

  const turnAt = Math.max(
    pod.createdAt,
    ...pod.statuses.filter(isDone).map(({ startedAt, termination }) => startedAt ?? termination?.finishedAt ?? 0),
  );
  const events = replica.events.filter(({ lastAt }) => lastAt >= turnAt);
  const last = events.findLast(({ reason }) => reason in STAGES_OF_EVENTS || PROGRESS.includes(reason));
  const stage = STAGES_OF_EVENTS[last?.reason ?? ''];
  if (last && stage) {
    const failures = events.filter(({ reason }) => STAGES_OF_EVENTS[reason] === stage);
    return withEvents(obstacle(stage, last.reason, firstOf(failures)), failures, pod.secrets);
  }
  const since = Math.max(turnAt, lastOf(eventsOf({ events }, ...PROGRESS)));
  // A pull may also be another container's, whose events this one does not have.
  const mayPull = last?.reason === 'Pulling' || pod.statuses.filter(isBeingCreated).length > 1;
  if (secondsBetween(since, now) <= (mayPull ? LONG_ALLOWANCE_SECONDS.pull : 2 * START_ALLOWANCE_SECONDS)) return null;
  return last?.reason === 'Pulling'
    ? obstacle('image', 'Pulling', since)
    : obstacle('unexplained', status?.waitingReason ?? 'Pending', since);
}

/** The node's controller marks the pods of a node that is gone as unready, and leaves their containers as they were. */
export function ofNode(replica: Replica, node: NodeRecord | undefined, now: number): Obstacle | null {
  const { pod } = replica;
  const event = eventsOf(replica, 'NodeNotReady').at(-1);
  const markedUnready = !pod.ready && pod.statuses.length > 0 && pod.statuses.every(({ ready }) => ready);
  if (node ? !node.pressures.includes('NotReady') : !(event && markedUnready)) return null;
  const since = node?.since ?? event?.lastAt ?? pod.readyChangedAt ?? pod.createdAt;
  // A node is NotReady while it joins, and has the pods of DaemonSets by then.
  const joining = since - pod.createdAt < START_ALLOWANCE_SECONDS * 1000 && !markedUnready;
  if (joining && secondsBetween(since, now) < LONG_ALLOWANCE_SECONDS.node) return null;
  return { ...obstacle('node', 'NodeNotReady', since), fromNode: !markedUnready };
}

function ofPod(replica: Replica, now: number): Obstacle | null {
  const { pod } = replica;
  if (!pod.node && pod.statuses.length === 0) return ofScheduling(replica, now);
  if (pod.problem?.reason !== 'ReadinessGatesNotReady') return ofCreation(replica, now);
  const since = Math.max(pod.problem.at ?? pod.createdAt, replica.status?.startedAt ?? 0);
  return obstacle('unexplained', pod.problem.reason, since, lineOf(pod.problem.message));
}

function ofInit({ status }: Replica, now: number): Obstacle | null {
  const since = status?.startedAt;
  return since && secondsBetween(since, now) > LONG_ALLOWANCE_SECONDS.init ? obstacle('init', 'Running', since) : null;
}

/** For a container that does not represent its pod, and so reports only its own problems. */
function ofOther(replica: Replica, now: number): Obstacle | null {
  const { pod, spec } = replica;
  if (spec.role === 'init') return ofInit(replica, now);
  return pod.statuses.some(({ name, started }) => started && representsPod(pod.spec, name))
    ? ofCreation(replica, now)
    : null;
}

/** Null while the pod is within a normal start, unless the message is already final. */
export function obstacleOf(replica: Replica, now: number, node?: NodeRecord): Obstacle | null {
  const { pod, spec, status } = replica;
  if (!isActive(pod)) return null;
  const forPod = representsPod(pod.spec, spec.name);
  const lostNode = forPod ? ofNode(replica, node, now) : null;
  if (lostNode) return lostNode;
  const found = (status && ofWaiting(replica, status)) ?? (forPod ? ofPod : ofOther)(replica, now);
  if (!found) return null;
  const final = FINAL.includes(found.line?.means ?? '') || ['config', 'command', 'hook'].includes(found.stage);
  return final || secondsBetween(found.since, now) > START_ALLOWANCE_SECONDS ? found : null;
}
