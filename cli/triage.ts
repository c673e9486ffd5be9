import type { Container } from '@/lib/model/api/container';
import { countOf, listOf } from '@/lib/model/text/format';
import type { Incident } from '@/lib/model/api/incident';
import { WHOLE_VIEW } from '@/lib/model/api/people';
import { MAX_LOGS, readOnce } from './read-once';
import type { MetricsFlags } from './metrics-flags';
import type { SourceFlags } from './source-flags';
import { printError, printJson, printTable, printLine } from './terminal';

const COLUMNS = ['NAMESPACE', 'CONTAINER', 'TROUBLE', 'RESTARTS', 'CAUSE', 'CONFIDENCE', 'REMEDY', 'SUMMARY'];

export interface TriageFlags extends SourceFlags, MetricsFlags {
  output: 'table' | 'json';
}

function toRow({ namespace, workload, name, trouble, restarts, verdict }: Container): string[] {
  const { cause = '', confidence = '', summary = '', actions = [], quote, recovered } = verdict ?? {};
  return [
    namespace,
    `${workload.name}/${name}`,
    recovered ? 'recovered' : (trouble ?? ''),
    String(restarts),
    cause,
    confidence,
    actions.map(({ label }) => label).join('; or ') || '-',
    quote ? `${summary} "${quote}"` : summary,
  ];
}

function printIncident({ summary, since, changes, advice }: Incident, members: Container[]): void {
  printLine(`Incident since ${since}: ${summary}`);
  if (changes.length > 0) printLine(`It started with a rollout: ${listOf(changes)}.`);
  if (advice) printLine(advice);
  printTable(COLUMNS, members.map(toRow));
}

function printTriage(incidents: Incident[], containers: Container[]): void {
  const byId = new Map(containers.map((container) => [container.id, container]));
  for (const [index, incident] of incidents.entries()) {
    if (index > 0) printLine('');
    printIncident(
      incident,
      incident.containerIds.flatMap((id) => byId.get(id) ?? []),
    );
    for (const id of incident.containerIds) byId.delete(id);
  }
  if (byId.size === 0) return;
  if (incidents.length > 0) for (const line of ['', 'Not part of an incident:']) printLine(line);
  printTable(COLUMNS, [...byId.values()].map(toRow));
}

export function triage(flags: TriageFlags): Promise<void> {
  return readOnce(flags, async (engine, unread) => {
    for (const { message } of unread) printError(message);
    await engine.collectEvidence(MAX_LOGS);
    const status = engine.status(WHOLE_VIEW);
    if (status.metrics?.problem) printError(status.metrics.problem);

    const { containers } = engine.containers.list(WHOLE_VIEW, {
      trouble: 'any',
      sort: 'harm',
      offset: 0,
      limit: Infinity,
    });
    const { incidents } = engine.triage.incidents(WHOLE_VIEW);
    if (flags.output === 'json') printJson({ containers, incidents });
    else if (containers.length === 0)
      printLine(`Of ${countOf(status.containers, 'container')}, none is restarting, unready or flapping.`);
    else printTriage(incidents, containers);
  });
}
