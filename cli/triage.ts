import type { Container } from '@/lib/model/container';
import { countOf } from '@/lib/model/format';
import { lookOnce, WHOLE_VIEW } from './look-once';
import type { MetricsFlags } from './metrics-flags';
import type { SourceFlags } from './source-flags';
import { complain, printJson, printTable, say } from './terminal';

const MOST_LOGS = 200;

export interface TriageFlags extends SourceFlags, MetricsFlags {
  output: 'table' | 'json';
}

function toRow({ namespace, workload, name, trouble, restarts, verdict }: Container): string[] {
  const { cause = '', confidence = '', summary = '', remedy } = verdict ?? {};
  return [
    namespace,
    `${workload.name}/${name}`,
    trouble ?? '',
    String(restarts),
    cause,
    confidence,
    remedy?.label ?? '-',
    summary,
  ];
}

export function triage(flags: TriageFlags): Promise<void> {
  return lookOnce(flags, async (deck) => {
    await deck.gatherEvidence(MOST_LOGS);
    const status = deck.status(WHOLE_VIEW);
    if (status.metrics?.problem) complain(status.metrics.problem);

    const { containers } = deck.containers.list(WHOLE_VIEW, {
      trouble: 'any',
      sort: 'harm',
      offset: 0,
      limit: Infinity,
    });
    if (flags.output === 'json') printJson({ containers });
    else if (containers.length === 0)
      say(`Of ${countOf(status.containers, 'container')}, none is restarting, unready or flapping.`);
    else
      printTable(
        ['NAMESPACE', 'CONTAINER', 'TROUBLE', 'RESTARTS', 'CAUSE', 'CONFIDENCE', 'REMEDY', 'SUMMARY'],
        containers.map(toRow),
      );
  });
}
