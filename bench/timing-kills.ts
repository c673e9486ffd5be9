import { setTimeout } from 'node:timers/promises';
import type { Lab } from '../lab/lab';
import { apply, read } from '../e2e/support/manifests';
import type { FailureMode } from '../lib/model/probe/timing';
import { doomedPod, GRID, SILENT_SERVER } from './timing-grid';

const NAMESPACE = 'timing';
const PODS_PER_CELL = 2;
const PODS_PER_STEP = 4;
const STEP_MS = 2000;
const SIGTERM_EXIT_CODE = 143;

const FAILURE_MESSAGES: Record<FailureMode, RegExp> = {
  refusal: /connection refused/,
  hang: /Client\.Timeout|deadline exceeded/,
};

interface State {
  running?: { startedAt: string };
  terminated?: { containerID: string; exitCode: number; startedAt: string; finishedAt: string };
}

interface Pod {
  metadata: { labels: { cell: string } };
  status: { containerStatuses?: { state: State; lastState: State }[] };
}

/** One run of one container. */
export interface Run {
  cell: string;
  seconds: number;
}

export interface Observations {
  kills: Run[];
  /** Still running at the end. Without them, a kill that never comes could not count against the model. */
  survivors: Run[];
}

function secondsBetween(from: string, to: string): number {
  return Math.floor((Date.parse(to) - Date.parse(from)) / 1000);
}

async function listPods(lab: Lab): Promise<Pod[]> {
  const list = await lab.kubectl(['get', '--raw', `/api/v1/namespaces/${NAMESPACE}/pods?labelSelector=cell`]);
  return (JSON.parse(list) as { items: Pod[] }).items;
}

async function startSilentServer(lab: Lab): Promise<string> {
  const pod = `pod/${SILENT_SERVER.metadata.name}`;
  await apply(lab, NAMESPACE, [SILENT_SERVER]);
  await lab.kubectl(['wait', '-n', NAMESPACE, pod, '--for', 'condition=Ready', '--timeout', '60s']);
  return (await read(lab, NAMESPACE, pod)).status.podIP;
}

function killsIn({ metadata, status }: Pod): [containerId: string, Run][] {
  const { cell } = metadata.labels;
  return (status.containerStatuses ?? [])
    .flatMap(({ state, lastState }) => [state, lastState])
    .flatMap(({ terminated }) => terminated ?? [])
    .map(({ containerID, exitCode, startedAt, finishedAt }) => {
      if (exitCode !== SIGTERM_EXIT_CODE) throw new Error(`A container of ${cell} exited with ${exitCode}, unkilled.`);
      return [containerID, { cell, seconds: secondsBetween(startedAt, finishedAt) }];
    });
}

function survivorsIn({ metadata, status }: Pod, now: string): Run[] {
  const running = status.containerStatuses?.[0]?.state.running;
  return running ? [{ cell: metadata.labels.cell, seconds: secondsBetween(running.startedAt, now) }] : [];
}

async function checkFailureModes(lab: Lab): Promise<void> {
  const events: { items: { involvedObject: { name: string }; message: string }[] } = await read(
    lab,
    NAMESPACE,
    'events',
    '--field-selector=reason=Unhealthy',
  );
  for (const { involvedObject, message } of events.items) {
    const cell = GRID.find(({ name }) => involvedObject.name.startsWith(`${name}-`));
    if (cell && !FAILURE_MESSAGES[cell.mode].test(message)) {
      throw new Error(`${involvedObject.name} did not fail by ${cell.mode}: ${message}`);
    }
  }
}

/** From pod statuses, since the kubelet drops a pod's Killing events after about six. */
export async function observeKills(lab: Lab, seconds: number, signal: AbortSignal): Promise<Observations> {
  const silentServerIp = await startSilentServer(lab);
  const unstarted = Array.from({ length: PODS_PER_CELL }).flatMap((_, copy) =>
    GRID.map((cell) => doomedPod(cell, copy, silentServerIp)),
  );
  const kills = new Map<string, Run>();
  let survivors: Run[] = [];
  for (const end = Date.now() + seconds * 1000; Date.now() < end;) {
    // A few at a time: an overloaded node kills late.
    if (unstarted.length > 0) await apply(lab, NAMESPACE, unstarted.splice(0, PODS_PER_STEP));
    await setTimeout(STEP_MS, undefined, { signal });
    const now = new Date().toISOString();
    const pods = await listPods(lab);
    for (const [containerId, run] of pods.flatMap(killsIn)) kills.set(containerId, run);
    survivors = pods.flatMap((pod) => survivorsIn(pod, now));
  }
  await checkFailureModes(lab);
  return { kills: [...kills.values()], survivors };
}
