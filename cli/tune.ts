import { stringify } from 'csv-stringify/sync';
import { defaultDataFolder } from '@/lib/config/data-folder';
import { openDatabaseCopy } from '@/lib/history/database-copy';
import { WHOLE_VIEW } from '@/lib/model/api/people';
import { TUNING_RISKS, type Headroom, type Tuning, type TuningPage } from '@/lib/model/api/tuning';
import { countOf, formatAge, formatLatency, formatSeconds, listOf } from '@/lib/model/text/format';
import { visible } from '@/lib/model/text/visible';
import type { MetricsFlags } from './metrics-flags';
import { historyIn, MAX_LOGS, readOnce } from './read-once';
import type { SourceFlags } from './source-flags';
import { printError, printJson, printLine, printTable } from './terminal';

const COLUMNS = ['NAMESPACE', 'CONTAINER', 'RISK', 'RESPONSE', 'START', 'STALL', 'HANG', 'WATCHED', 'RECOMMENDED'];

export interface TuneFlags extends SourceFlags, MetricsFlags {
  output: 'table' | 'json' | 'csv';
  dataDir?: string;
}

function against(headroom: Headroom | null, format = formatSeconds): string {
  if (!headroom) return '-';
  const unseen = headroom.risk === 'fine' ? 'none' : '?';
  return `${headroom.seen === null ? unseen : format(headroom.seen)} of ${formatSeconds(headroom.limit)}`;
}

function toRow({ namespace, workload, name, risk, headroom, evidence, recommended }: Tuning): string[] {
  return [
    namespace,
    `${workload.name}/${name}`,
    risk,
    against(headroom.response, formatLatency),
    against(headroom.start),
    against(headroom.stall),
    headroom.hang ? formatSeconds(headroom.hang.limit) : '-',
    formatAge(evidence.watchedSeconds * 1000),
    recommended?.label ?? '-',
  ];
}

function printTunings({ containers, counts }: TuningPage): void {
  if (containers.length === 0) return printLine('No container has a probe.');
  printTable(COLUMNS, containers.map(toRow));
  for (const { workload, name, risk, summary, recommended, nextStep } of containers) {
    if (risk !== 'tight' && risk !== 'lax') continue;
    printLine('');
    printLine(`${workload.name}/${name}: ${summary}`);
    for (const line of [recommended?.effect, recommended?.caution, nextStep]) if (line) printLine(`  ${line}`);
  }
  printLine('');
  printLine(
    `${countOf(containers.length, 'container')}: ${listOf(TUNING_RISKS.map((risk) => `${counts[risk]} ${risk}`))}.`,
  );
  const steps = new Set(containers.flatMap(({ risk, nextStep }) => (risk === 'unknown' && nextStep) || []));
  for (const step of steps) printLine(`For unknown ones: ${step}`);
}

function toRecord(tuning: Tuning): Record<string, string | number | null | undefined> {
  const { namespace, workload, name, risk, headroom, evidence, recommended, summary, nextStep } = tuning;
  return {
    namespace,
    kind: workload.kind,
    workload: workload.name,
    container: name,
    risk,
    slowResponseSeconds: headroom.response?.seen,
    timeoutSeconds: headroom.response?.limit,
    longestStartSeconds: headroom.start?.seen,
    startBudgetSeconds: headroom.start?.limit,
    longestStallSeconds: headroom.stall?.seen,
    toleratedStallSeconds: headroom.stall?.limit,
    hangUnnoticedSeconds: headroom.hang?.limit,
    ...evidence,
    recommended: recommended?.label,
    replay: recommended?.effect,
    summary,
    nextStep,
  };
}

/** A spreadsheet would run a cell that begins like a formula. */
function printCsv(containers: Tuning[]): void {
  const cast = { string: (text: string) => visible(text.replace(/\p{Cc}+/gu, ' ').trim()) };
  process.stdout.write(stringify(containers.map(toRecord), { header: true, escape_formulas: true, cast }));
}

export function tune(flags: TuneFlags): Promise<void> {
  const database = flags.dataDir ? historyIn(flags.dataDir) : openDatabaseCopy(defaultDataFolder());
  return readOnce({ ...flags, database }, async (engine, unread) => {
    for (const { message } of unread) printError(message);
    await engine.collectEvidence(MAX_LOGS);
    const problem = engine.status(WHOLE_VIEW).metrics?.problem;
    if (problem) printError(problem);
    const page = await engine.tuning.list(WHOLE_VIEW, { offset: 0, limit: Infinity });
    if (flags.output === 'json') printJson({ containers: page.containers });
    else if (flags.output === 'csv') printCsv(page.containers);
    else printTunings(page);
  });
}
