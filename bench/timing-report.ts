import type { Timing } from '../lib/model/probe/probe';
import { killWindow, type TimeWindow } from '../lib/model/probe/timing';
import { markdownTable } from './markdown-table';
import { GRID, type Cell } from './timing-grid';
import type { Observations, Run } from './timing-kills';

/** Both ends of a lifetime are cut to whole seconds, so their difference is off by less than one. */
const TOLERANCE_SECONDS = 1;
/** A status takes a moment to show an exit, so a survivor less overdue than this may in truth be dead. */
const STATUS_LAG_SECONDS = 3;

type Predict = (cell: Cell) => TimeWindow;

interface Score {
  agreeing: number;
  judged: number;
}

function commonFormula({ initialDelaySeconds, periodSeconds, failureThreshold }: Timing): number {
  return initialDelaySeconds + periodSeconds * failureThreshold;
}

const model: Predict = ({ timing, mode }) => killWindow(timing, mode);
const formulaAsMoment: Predict = ({ timing }) => ({ earliest: commonFormula(timing), latest: commonFormula(timing) });
/** As wide as the model's window, which would otherwise win by its width alone. */
const formulaAsWindow: Predict = ({ timing }) => ({
  earliest: commonFormula(timing) - timing.periodSeconds,
  latest: commonFormula(timing),
});

const PREDICTIONS: [string, Predict][] = [
  ['`killWindow`', model],
  ['`delay + period × threshold`', formulaAsMoment],
  ['The same, or up to one period sooner', formulaAsWindow],
];

function lifetimesOf(cell: Cell, runs: Run[]): number[] {
  return runs.filter((run) => run.cell === cell.name).map(({ seconds }) => seconds);
}

function score(cells: Cell[], observed: Observations, predict: Predict, tolerance = TOLERANCE_SECONDS): Score {
  const agreements = cells.flatMap((cell) => {
    const { earliest, latest } = predict(cell);
    const overdue = lifetimesOf(cell, observed.survivors).filter((age) => age > latest + STATUS_LAG_SECONDS);
    return [...lifetimesOf(cell, observed.kills), ...overdue].map(
      (seconds) => seconds >= earliest - tolerance && seconds <= latest + tolerance,
    );
  });
  return { agreeing: agreements.filter(Boolean).length, judged: agreements.length };
}

function formatScore({ agreeing, judged }: Score): string {
  return `${((100 * agreeing) / judged).toFixed(1)}% (${agreeing} of ${judged})`;
}

function cellRow(cell: Cell, observed: Observations): (string | number)[] {
  const { initialDelaySeconds, periodSeconds, timeoutSeconds, failureThreshold } = cell.timing;
  const { earliest, latest } = model(cell);
  const { agreeing, judged } = score([cell], observed, model);
  const lifetimes = lifetimesOf(cell, observed.kills);
  return [
    cell.type,
    cell.mode,
    [initialDelaySeconds, periodSeconds, timeoutSeconds, failureThreshold].join(', '),
    commonFormula(cell.timing),
    `${earliest} to ${latest}`,
    lifetimes.length > 0 ? `${Math.min(...lifetimes)} to ${Math.max(...lifetimes)}` : 'none',
    `${agreeing} of ${judged}`,
  ];
}

/** From 0 to 1; NaN when nothing was killed. */
export function modelAgreement(observed: Observations): number {
  const { agreeing, judged } = score(GRID, observed, model);
  return agreeing / judged;
}

export function markdownReport(observed: Observations): string {
  const cells = markdownTable(
    ['Probe', 'Failure', 'Delay, period, timeout, threshold', 'Formula (s)', 'Model (s)', 'Measured (s)', 'Agree'],
    GRID.map((cell) => cellRow(cell, observed)),
  );
  const [refusals, hangs] = [GRID.filter(({ mode }) => mode === 'refusal'), GRID.filter(({ mode }) => mode === 'hang')];
  const totals = markdownTable(
    ['Prediction', `All, within ${TOLERANCE_SECONDS} s`, 'Refusals', 'Hangs', 'All, with no tolerance'],
    PREDICTIONS.map(([name, predict]) => [
      name,
      ...[GRID, refusals, hangs].map((some) => formatScore(score(some, observed, predict))),
      formatScore(score(GRID, observed, predict, 0)),
    ]),
  );
  const method = [
    "Measured: `finishedAt` less `startedAt` in the pod's status, for a container that exits at once on SIGTERM.",
    'That includes the time the kubelet takes to notice the start and to act on the last failure.',
    `Both times are whole seconds, hence the tolerance of ${TOLERANCE_SECONDS} s.`,
    `A container still running at the end, over ${STATUS_LAG_SECONDS} s past a prediction, counts against it.`,
    "A probe's ticker outlives restarts, so one pod's kills are not independent and need not span the window.",
  ].join('\n');
  return [cells, totals, method].join('\n\n');
}
