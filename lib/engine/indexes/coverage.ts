import { SEVERITIES, type Finding } from '../../model/api/audit';
import { countSeverities, isOpen, type AuditOverview, type NamespaceCoverage } from '../../model/api/audit-report';
import { mapProbeTypes, PROBE_TYPES } from '../../model/probe/probe';
import type { Row } from './row';

export type Covered = Pick<AuditOverview, 'coverage' | 'counts' | 'silenced'>;

/** Counts probes and findings by namespace. */
export class CoverageTally {
  readonly #byNamespace = new Map<string, NamespaceCoverage & { silenced: number }>();

  count({ view: { namespace, probes, role } }: Row, findings: Finding[], step: 1 | -1): void {
    if (role === 'init') return;
    const tally = this.#byNamespace.get(namespace) ?? {
      namespace,
      containers: 0,
      probes: mapProbeTypes(() => 0),
      counts: countSeverities([]),
      silenced: 0,
    };
    tally.containers += step;
    for (const type of PROBE_TYPES) if (probes[type]) tally.probes[type] += step;
    for (const finding of findings) {
      if (isOpen(finding)) tally.counts[finding.severity] += step;
      else tally.silenced += step;
    }
    if (tally.containers > 0) this.#byNamespace.set(namespace, tally);
    else this.#byNamespace.delete(namespace);
  }

  of(isWanted: (namespace: string) => boolean): Covered {
    const covered: Covered = { coverage: [], counts: countSeverities([]), silenced: 0 };
    for (const { silenced, probes, counts, ...rest } of this.#byNamespace.values()) {
      if (!isWanted(rest.namespace)) continue;
      covered.coverage.push({ ...rest, probes: { ...probes }, counts: { ...counts } });
      covered.silenced += silenced;
      for (const severity of SEVERITIES) covered.counts[severity] += counts[severity];
    }
    covered.coverage.sort((a, b) => (a.namespace < b.namespace ? -1 : 1));
    return covered;
  }
}
