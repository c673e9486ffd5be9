import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { apply, read } from '../../e2e/support/manifests';
import type { Probedeck } from '../../e2e/support/probedeck';
import type { Lab } from '../../lab/lab';
import type { Batch } from '../../lib/model/api/batch';
import type { ContainerTuning, Tuning, TuningPage } from '../../lib/model/api/tuning';
import { handlerOf } from '../../lib/model/probe/probe';
import { replay, type Replay } from '../../lib/model/probe/replay';
import { DEFAULTS, deploymentOf, GENEROUS, SERVICES, SLOT_SECONDS, type Run } from './services';

/** Each is a namespace with a copy of every service. */
const ARMS = ['tuned', 'defaults', 'generous'] as const;
type Arm = (typeof ARMS)[number];
type ByService<Value> = Record<string, Value>;
type Log = (line: string) => void;

const SLOTS = { learning: 3, fresh: 2 };
const MAX_HANG_SECONDS = 200;

interface Pod {
  metadata: { labels: { app: string }; deletionTimestamp?: string };
  status: {
    containerStatuses?: { restartCount: number; ready: boolean; lastState: { terminated?: { finishedAt: string } } }[];
  };
}

export interface Results {
  learned: Tuning[];
  /** Of the learning period under Kubernetes' defaults: as replayed from the tuned copy, and by the kubelet. */
  replayed: ByService<Replay | null>;
  killsWhileLearning: ByService<number>;
  falseKills: Record<Arm, ByService<number>>;
  hangSeconds: Record<'tuned' | 'generous', ByService<number>>;
  /** Right after the batch. */
  recommendedAgain: string[];
}

async function statusesIn(
  lab: Lab,
  arm: Arm,
): Promise<[string, NonNullable<Pod['status']['containerStatuses']>[number]][]> {
  const { items } = (await read(lab, arm, 'pods')) as { items: Pod[] };
  return items
    .filter(({ metadata }) => !metadata.deletionTimestamp)
    .flatMap(({ metadata, status }) =>
      (status.containerStatuses ?? []).map((each) => [metadata.labels.app, each] as [string, typeof each]),
    );
}

async function restartsIn(lab: Lab, arm: Arm, since: ByService<number> = {}): Promise<ByService<number>> {
  const statuses = await statusesIn(lab, arm);
  return Object.fromEntries(statuses.map(([name, { restartCount }]) => [name, restartCount - (since[name] ?? 0)]));
}

async function allReady(lab: Lab, arm: Arm): Promise<void> {
  for (;;) {
    const statuses = await statusesIn(lab, arm);
    if (statuses.length === SERVICES.length && statuses.every(([, { ready }]) => ready)) return;
    await setTimeout(2000);
  }
}

async function tunings(probedeck: Probedeck): Promise<Tuning[]> {
  return (await probedeck.api<TuningPage>('tuning?namespace=tuned')).body.containers;
}

async function replayDefaults(probedeck: Probedeck, { containerId, workload }: Tuning): Promise<Replay | null> {
  const { evidence } = (await probedeck.api<ContainerTuning>(`containers/${containerId}/tuning`)).body;
  const { probes } = await probedeck.container('tuned', workload.name);
  const defaults = handlerOf(probes.liveness ?? {});
  return replay(evidence, probes, { startup: null, liveness: defaults, readiness: defaults });
}

/** Resolves when every workload has been sent its change and has rolled out. */
async function applyRecommendations(probedeck: Probedeck, learned: Tuning[], log: Log): Promise<void> {
  const containerIds = learned.map(({ containerId }) => containerId);
  const request = { containerIds, action: { type: 'tune' }, atOnce: 20, confirm: true };
  let batch = (await probedeck.api<Batch>('batches', request)).body;
  if (!batch.id) throw new Error(`The batch was refused: ${JSON.stringify(batch)}`);
  while (batch.counts.waiting || batch.counts['rolling-out']) {
    await setTimeout(2000);
    batch = (await probedeck.api<Batch>(`batches/${batch.id}`)).body;
    if (batch.state !== 'halted' || !batch.counts.waiting) continue;
    log(`Resuming the batch, which halted: ${batch.detail}`);
    await probedeck.api(`batches/${batch.id}/resume`, { confirm: true });
  }
}

/** Resolves to how long each service of each arm stayed hung. */
async function hang(lab: Lab, run: Run, arms: Arm[]): Promise<ByService<number>[]> {
  await Promise.all(arms.map((arm) => allReady(lab, arm)));
  const hungAt = Date.now();
  writeFileSync(run.hangFile, String(hungAt));
  const caught = arms.map((): ByService<number> => ({}));
  while (caught.some((arm) => Object.keys(arm).length < SERVICES.length)) {
    if (Date.now() - hungAt > MAX_HANG_SECONDS * 1000)
      throw new Error(`A hang went unnoticed: ${JSON.stringify(caught)}`);
    await setTimeout(3000);
    for (const [index, arm] of arms.entries())
      for (const [name, { lastState }] of await statusesIn(lab, arm)) {
        // The time is cut to whole seconds.
        const seconds = (Date.parse(lastState.terminated?.finishedAt ?? '') - hungAt) / 1000 + 0.5;
        const own = caught[index];
        if (own && seconds > 0) own[name] ??= seconds;
      }
  }
  return caught;
}

export async function experiment(lab: Lab, probedeck: Probedeck, seed: number, log: Log): Promise<Results> {
  const run = { seed, epoch: Date.now(), hangFile: join(lab.dir, 'hung-at') };
  writeFileSync(run.hangFile, '0', { mode: 0o644 });
  for (const arm of ARMS) {
    const timings = { defaults: DEFAULTS, generous: GENEROUS, tuned: undefined };
    await apply(
      lab,
      arm,
      SERVICES.map((service) => deploymentOf(service, timings[arm] ?? service.timing, run)),
    );
  }

  log('Learning');
  await setTimeout(run.epoch + SLOTS.learning * SLOT_SECONDS * 1000 - Date.now());
  const learned = await tunings(probedeck);
  const killsWhileLearning = await restartsIn(lab, 'defaults');
  const replayed: Results['replayed'] = {};
  for (const tuning of learned) replayed[tuning.workload.name] = await replayDefaults(probedeck, tuning);

  log('Applying');
  const before = await restartsIn(lab, 'tuned');
  await applyRecommendations(probedeck, learned, log);
  await allReady(lab, 'tuned');
  const recommendedAgain = (await tunings(probedeck)).flatMap(({ workload, recommended }) =>
    recommended ? `${workload.name}: ${recommended.label}` : [],
  );

  log('Watching a fresh period');
  // A changed workload has a new pod, whose kills count from its start.
  for (const { workload, recommended } of learned) if (recommended) before[workload.name] = 0;
  const since = {
    tuned: before,
    defaults: await restartsIn(lab, 'defaults'),
    generous: await restartsIn(lab, 'generous'),
  };
  await setTimeout(SLOTS.fresh * SLOT_SECONDS * 1000);
  const falseKills = { ...since };
  for (const arm of ARMS) falseKills[arm] = await restartsIn(lab, arm, since[arm]);

  log('Injecting hangs');
  const [tuned = {}, generous = {}] = await hang(lab, run, ['tuned', 'generous']);
  const hangSeconds = { tuned, generous };
  return { learned, replayed, killsWhileLearning, falseKills, hangSeconds, recommendedAgain };
}
