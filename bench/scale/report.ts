import { cpus, totalmem } from 'node:os';
import { MAX_SCRIPT_KB } from '../../e2e/support/script-size';
import { markdownTable } from '../markdown-table';
import { UPDATES_A_SECOND, VIEWERS, type Spread } from './live';
import type { Results } from './measure';
import type { Cost } from './peers';
import { READS, type Read } from './reads';

const KUBERNETES_LIMIT = 150_000;

interface Figure {
  text: string;
  missed?: boolean;
}

/** `figure` gives nothing for a part that was left out. `smallest` is the run with the fewest pods. */
type Line = [name: string, target: string, figure: (run: Results, smallest: Results) => Figure | 0 | undefined];

const whole = (value: number): string => Math.round(value).toLocaleString('en');
const seconds = (ms: number): string => `${(ms / 1000).toFixed(ms < 10_000 ? 2 : 1)} s`;
const spread = ({ medianMs, slowestMs }: Spread): string =>
  `${seconds(medianMs)} median, ${seconds(slowestMs)} slowest`;
const cost = (peer?: Cost): Figure | undefined => peer && { text: `${seconds(peer.ms)}, ${whole(peer.mb)} MB` };

function readLine(name: Read): Line {
  return [
    `${name}, p95`,
    '1/100 of kubectl at the least size; twice that above',
    (run, smallest) => {
      const [ms, kubectl] = [run.reads?.[name], smallest.kubectl?.ms];
      if (!ms || !kubectl) return ms && { text: `${ms.toFixed(1)} ms` };
      return {
        text: `${ms.toFixed(1)} ms, 1/${whole(kubectl / ms)}`,
        missed: ms > (run === smallest ? 1 : 2) * (kubectl / 100),
      };
    },
  ];
}

const LINES: Line[] = [
  ['Floor', '', ({ floor }) => floor && { text: `${seconds(floor.ms)}, ${whole(floor.objects)} objects` }],
  ['`kubectl get pods -A`', '', ({ kubectl }) => cost(kubectl)],
  ['k9s, to its first rows', '', ({ k9s }) => cost(k9s)],
  [
    'First sync',
    '1.0 × the floor',
    ({ syncMs: ms, floor }) =>
      ms && {
        text: seconds(ms) + (floor ? `, ${(ms / floor.ms).toFixed(2)} ×` : ''),
        missed: floor && ms > floor.ms,
      },
  ],
  [
    'First rows on screen',
    '2 s',
    ({ firstRows: rows }) =>
      rows && {
        text: `${seconds(rows.ms)}, ${rows.partial ? 'with' : 'without'} the progress bar`,
        missed: rows.ms > 2000,
      },
  ],
  [
    'Peak memory',
    '500 MB',
    ({ peakMb: mb, k9s }) =>
      mb && { text: `${whole(mb)} MB${k9s ? `, 1/${(k9s.mb / mb).toFixed(1)} of k9s` : ''}`, missed: mb >= 500 },
  ],
  [
    'Memory in the soak, by halves',
    'Flat, to 5%',
    ({ soak }) =>
      soak && {
        text: `${whole(soak.earlyMb)} → ${whole(soak.lateMb)} MB, ${whole(soak.replaced)} pods replaced`,
        missed: soak.lateMb > 1.05 * soak.earlyMb,
      },
  ],
  ...(Object.keys(READS) as Read[]).map(readLine),
  ['A restart in a bare watch, under load', '', ({ live }) => live && { text: spread(live.inBareWatch) }],
  [
    'The same restart on screen, later by',
    '0.5 s median',
    ({ live }) => live && { text: spread(live.laterOnScreen), missed: live.laterOnScreen.medianMs > 500 },
  ],
  [
    'Its own readiness probe, under load',
    "5 s, the chart's timeout",
    ({ live }) => live && { text: `${seconds(live.slowestProbeMs)} slowest`, missed: live.slowestProbeMs > 5000 },
  ],
  [
    'That load, each second',
    `${UPDATES_A_SECOND} updates, to 5%`,
    ({ live }) =>
      live && {
        text: `${whole(live.updatesASecond)} updates, ${whole(live.repliesASecond)} replies`,
        missed: live.updatesASecond < 0.95 * UPDATES_A_SECOND,
      },
  ],
  [
    `Cluster requests for ${VIEWERS} viewers`,
    '0',
    ({ live }) => live && { text: whole(live.addedRequests), missed: live.addedRequests > 0 },
  ],
  [
    'Long tasks in the table',
    '0',
    ({ scrolling }) => {
      if (!scrolling) return undefined;
      const { rows, longTasks } = scrolling;
      const longest = longTasks.length > 0 ? `, up to ${whole(Math.max(...longTasks))} ms` : '';
      return { text: `${longTasks.length} at ${whole(rows)} rows${longest}`, missed: longTasks.length > 0 };
    },
  ],
  [
    "The home screen's script, gzipped",
    `${MAX_SCRIPT_KB} kB`,
    ({ scriptKb: kb }) => kb && { text: `${whole(kb)} kB`, missed: kb >= MAX_SCRIPT_KB },
  ],
];

/** Along the straight line through the least size and the greatest. */
function extrapolate(runs: Results[]): string[] {
  const [first, last] = [runs[0], runs.at(-1)];
  if (!first || !last || first.pods === last.pods) return [];
  const atLimit = (of: (run: Results) => number | undefined, say: (value: number) => string): string[] => {
    const [low, high] = [of(first), of(last)];
    return low && high ? [say(low + ((high - low) * (KUBERNETES_LIMIT - first.pods)) / (last.pods - first.pods))] : [];
  };
  const guesses = [
    ...atLimit(
      (run) => run.syncMs,
      (ms) => `a first sync of ${whole(ms / 1000)} s`,
    ),
    ...atLimit(
      (run) => run.peakMb,
      (mb) => `a peak of ${whole(mb)} MB`,
    ),
    ...atLimit(
      (run) => run.reads?.['Filtered, sorted page'],
      (ms) => `a page in ${whole(ms)} ms`,
    ),
  ];
  return guesses.length > 0
    ? [`Extrapolated to ${whole(KUBERNETES_LIMIT)} pods, not measured: ${guesses.join(', ')}.`]
    : [];
}

/** Takes the runs from the fewest pods to the most. */
export function report(runs: Results[]): { text: string; met: boolean } {
  const lines = LINES.map(([name, target, figure]) => ({
    name,
    target,
    figures: runs.map((run) => figure(run, runs[0] ?? run) || null),
  })).filter(({ figures }) => figures.some(Boolean));
  const cell = (figure: Figure | null): string => (figure ? figure.text + (figure.missed ? ' (missed)' : '') : '');
  const table = markdownTable(
    ['', 'Target', ...runs.map(({ pods }) => `${whole(pods)} pods`)],
    lines.map(({ name, target, figures }) => [name, target, ...figures.map(cell)]),
  );
  const machine = `${cpus().length} cores of ${cpus()[0]?.model}, ${whole(totalmem() / 2 ** 30)} GB, Node ${process.version}.`;
  return {
    text: [table, ...extrapolate(runs), machine].join('\n\n'),
    met: !lines.some(({ figures }) => figures.some((figure) => figure?.missed)),
  };
}
