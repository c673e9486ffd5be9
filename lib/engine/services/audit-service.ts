import { RULES } from '../../audit/registry';
import { isAtLeast, SEVERITIES } from '../../model/api/audit';
import {
  countSeverities,
  type AuditOverview,
  type FindingGroup,
  type FixableRule,
  type FindingPage,
  type Grouping,
  type ListedFinding,
} from '../../model/api/audit-report';
import type { Viewer } from '../../model/api/people';
import type { AuditQuery, FindingQuery } from '../../model/api/requests';
import type { Source } from '../../sources/source';
import type { ContainerIndex } from '../indexes/container-index';
import type { FindingIndex, IndexedFinding } from '../indexes/finding-index';
import type { ReadParts } from '../parts';

interface Tally extends Pick<FindingGroup, 'counts' | 'fixable' | 'observed'> {
  worst: IndexedFinding;
}

function fits(hit: IndexedFinding, query: FindingQuery): boolean {
  const { severity, minSeverity, rule, workload, silenced, fixable } = query;
  return (
    hit.open !== silenced &&
    (!severity || hit.severity === severity) &&
    (!minSeverity || isAtLeast(hit.severity, minSeverity)) &&
    (!rule || hit.rule === rule) &&
    (fixable === undefined || hit.fixable === fixable) &&
    (!workload || hit.workload === workload)
  );
}

/** Those that have been seen to do harm come before the rest of their severity, with a fix first, and then the most frequent. */
function worstGroupFirst(a: Tally, b: Tally): number {
  const worst = SEVERITIES.find((severity) => a.counts[severity] + b.counts[severity] > 0) ?? 'info';
  const has = (count: number): number => Number(count > 0);
  return (
    has(b.counts[worst]) - has(a.counts[worst]) ||
    has(b.observed) - has(a.observed) ||
    has(b.observed * b.fixable) - has(a.observed * a.fixable) ||
    b.counts[worst] - a.counts[worst]
  );
}

/** Everything that a user can read about findings. */
export class AuditService {
  readonly #source: Source;
  readonly #index: ContainerIndex;
  readonly #findings: FindingIndex;

  constructor({ source, index, findings }: Pick<ReadParts, 'source' | 'index' | 'findings'>) {
    this.#source = source;
    this.#index = index;
    this.#findings = findings;
  }

  /** Itself, once a query has little left to audit. A fleet takes seconds, which nothing else should wait for. */
  async whenCaughtUp(): Promise<this> {
    this.#index.refreshForLists();
    await this.#findings.catchUp();
    return this;
  }

  overview(viewer: Viewer, query: AuditQuery): AuditOverview {
    const { by, offset, limit } = query;
    this.#index.refreshForLists();
    const tallies = new Map<string, Tally>();
    this.#findings.forEach(viewer, query, (hit) => {
      if (!fits(hit, query)) return;
      let tally = tallies.get(hit[by]);
      if (!tally) tallies.set(hit[by], (tally = { worst: hit, counts: countSeverities([]), fixable: 0, observed: 0 }));
      tally.counts[hit.severity]++;
      tally.fixable += Number(hit.fixable);
      tally.observed += Number(hit.observed);
    });
    const page = [...tallies.values()].sort(worstGroupFirst).slice(offset, offset + limit);
    return {
      synced: this.#source.status().synced,
      ...this.#findings.coverage(viewer, query),
      by,
      groups: page.map((tally) => this.#viewGroup(tally, by)),
      total: tallies.size,
    };
  }

  /** Worst first. */
  findings(viewer: Viewer, query: FindingQuery): FindingPage {
    this.#index.refreshForLists();
    const findings: ListedFinding[] = [];
    let total = 0;
    this.#findings.forEach(viewer, query, (hit) => {
      if (!fits(hit, query)) return;
      if (total++ >= query.offset && findings.length < query.limit) findings.push(this.#viewFinding(hit));
    });
    return { findings, total };
  }

  /** The rules that have a fix for any of these containers, worst first. */
  fixableRules(viewer: Viewer, containerIds: string[]): { rules: FixableRule[] } {
    const wanted = new Set(containerIds);
    const counts = new Map<string, number>();
    this.#findings.forEach(viewer, {}, ({ rule, row, fixable }) => {
      if (fixable && wanted.has(row.view.id)) counts.set(rule, (counts.get(rule) ?? 0) + 1);
    });
    const titleOf = (rule: string): string => RULES.find(({ id }) => id === rule)?.title ?? rule;
    return { rules: [...counts].map(([id, containers]) => ({ id, title: titleOf(id), containers })) };
  }

  #viewGroup({ worst: { row, finding, workload }, ...tally }: Tally, by: Grouping): FindingGroup {
    if (by === 'rule') {
      const {
        title = finding.rule,
        description = '',
        advice = null,
      } = RULES.find(({ id }) => id === finding.rule) ?? {};
      return { key: finding.rule, title, about: description, advice, ...tally };
    }
    const { ref } = row.container.workload;
    const file = this.#source.locate(ref, row.view.name, null)?.file;
    return {
      key: workload,
      title: ref.name,
      advice: null,
      about: `${ref.kind} in ${ref.namespace}${file ? `, from ${file}` : ''}`,
      ...tally,
    };
  }

  #viewFinding({ row: { view, container }, finding }: IndexedFinding): ListedFinding {
    const { id: containerId, namespace, workload, name, locked } = view;
    const fields = Object.keys((finding.probe && finding.fix?.probes[finding.probe]) ?? {});
    const location = this.#source.locate(container.workload.ref, name, finding.probe, fields);
    return { ...finding, containerId, namespace, workload, container: name, location, locked };
  }
}
