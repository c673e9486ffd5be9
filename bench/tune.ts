// Learns from seeded services, applies the recommendations, and compares them with two fixed settings:
// npm run bench:tune -- [SEED]
import { Probedeck } from '../e2e/support/probedeck';
import type { Replay } from '../lib/model/probe/replay';
import { sumOf } from '../lib/model/text/format';
import { runScript } from '../scripts/run-script';
import { markdownTable } from './markdown-table';
import { experiment, type Results } from './tune/experiment';
import { SERVICES } from './tune/services';
import { withLab } from './with-lab';

const MIN_HANG_RATIO = 2;

function meanOf(values: number[]): number {
  return sumOf(values) / values.length;
}

function agrees(replayed: Replay | null | undefined, kills: number): boolean {
  if (!replayed) return false;
  return replayed.loop ? kills > 0 : replayed.kills.atLeast <= kills && kills <= replayed.kills.atMost;
}

function report(results: Results): boolean {
  const { learned, replayed, killsWhileLearning, falseKills, hangSeconds, recommendedAgain } = results;
  const rows = SERVICES.map(({ name }) => {
    const tuning = learned.find(({ workload }) => workload.name === name);
    const { loop, kills } = replayed[name] ?? {};
    return [
      name,
      `${tuning?.risk}${tuning?.inTriage ? ', in Triage' : ''}`,
      tuning?.recommended?.label ?? '',
      `${falseKills.tuned[name]} / ${falseKills.defaults[name]}`,
      `${hangSeconds.tuned[name]?.toFixed(0)} / ${hangSeconds.generous[name]?.toFixed(0)}`,
      `${loop ? 'loop' : `${kills?.atLeast} to ${kills?.atMost}`} / ${killsWhileLearning[name]}`,
    ];
  });
  const head = [
    'Service',
    'Risk',
    'Recommended',
    'False kills: tuned / defaults',
    'Hang, s: tuned / generous',
    'Kills at defaults: replay / kubelet',
  ];
  console.log(markdownTable(head, rows));

  const [tuned = 0, defaults = 0, generous] = [falseKills.tuned, falseKills.defaults, falseKills.generous].map((arm) =>
    sumOf(Object.values(arm)),
  );
  const [fast = 0, slow = 0] = [hangSeconds.tuned, hangSeconds.generous].map((arm) => meanOf(Object.values(arm)));
  const agreeing = SERVICES.filter(({ name }) => agrees(replayed[name], killsWhileLearning[name] ?? 0)).length;
  console.log(
    `\nFalse kills: ${tuned} tuned, ${defaults} at Kubernetes' defaults, ${generous} at the generous setting.`,
  );
  console.log(
    `A hang is caught in ${fast.toFixed(1)} s on average, against ${slow.toFixed(1)} s: ${(slow / fast).toFixed(2)} times as fast.`,
  );
  console.log(`The replay agrees with the kubelet for ${agreeing} of ${SERVICES.length} services.`);
  console.log(`Recommended again after the batch: ${recommendedAgain.join('; ') || 'nothing'}.`);
  return tuned === 0 && defaults > 0 && slow / fast >= MIN_HANG_RATIO && agreeing === SERVICES.length;
}

await runScript((signal) =>
  withLab(signal, async (lab) => {
    const probedeck = await Probedeck.start(['--kubeconfig', lab.kubeconfig(), '--kubelet-metrics']);
    try {
      return report(await experiment(lab, probedeck, Number(process.argv[2] ?? 1), console.error)) ? 0 : 1;
    } finally {
      await probedeck.stop();
    }
  }),
);
