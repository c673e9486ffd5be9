import { RULES } from '../../audit/registry';
import { isAtLeast, SEVERITIES } from '../../model/api/audit';
import {
  countSeverities,
  type AuditOverview,
  type FindingGroup,
  type FixableRule,
  type FindingPage,
  type ListedFinding,
} from '../../model/api/audit-report';
import type { Viewer } from '../../model/api/people';
import type { AuditQuery, FindingQuery } from '../../model/api/requests';
import type { Source } from '../../sources/source';
import type { ContainerIndex } from '../indexes/container-index';
import { compareValues } from '../indexes/container-search';
import type { FindingTraits } from '../indexes/finding-counts';
import type { FindingIndex, IndexedFinding } from '../indexes/finding-index';
import type { Row } from '../indexes/row';
import type { ReadParts } from '../parts';

interface Tally extends Pick<FindingGroup, 'key' | 'counts' | 'fixable' | 'observed'> {
  /** One of its containers, if it is a workload's and not a rule's. */
  row: Row | undefined;
}

function fits(hit: FindingTraits, query: FindingQuery): boolean {
  const { severity, minSeverity, rule, silenced, fixable } = query;
  return (
    hit.open !== silenced &&
    (!severity || hit.severity === severity) &&
    (!minSeverity || isAtLeast(hit.severity, minSeverity)) &&
    (!rule || hit.rule === rule) &&
    (fixable === undefined || hit.fixable === fixable)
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
    b.counts[worst] - a.counts[worst] ||
    compareValues(a.key, b.key)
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
    const add = (key: string, traits: FindingTraits, count: number, row?: Row): void => {
      if (!fits(traits, query)) return;
      let tally = tallies.get(key);
      if (!tally) tallies.set(key, (tally = { key, row, counts: countSeverities([]), fixable: 0, observed: 0 }));
      tally.counts[traits.severity] += count;
      if (traits.fixable) tally.fixable += count;
      if (traits.observed) tally.observed += count;
    };
    if (by === 'rule') this.#findings.forEachAlike(viewer, query, (traits, count) => add(traits.rule, traits, count));
    else this.#findings.forEach(viewer, query, (hit) => add(hit.workload, hit, 1, hit.row));
    const page = [...tallies.values()].sort(worstGroupFirst).slice(offset, offset + limit);
    return {
      synced: this.#source.status().synced,
      ...this.#findings.coverage(viewer, query),
      by,
      groups: page.map((tally) => this.#viewGroup(tally)),
      total: tallies.size,
    };
  }

  /** Worst first. */
  findings(viewer: Viewer, query: FindingQuery): FindingPage {
    this.#index.refreshForLists();
    let total = 0;
    this.#findings.forEachAlike(viewer, query, (traits, count) => (total += fits(traits, query) ? count : 0));
    const wanted = Math.min(total, query.offset + query.limit);
    const hits: IndexedFinding[] = [];
    this.#findings.forEach(viewer, query, (hit) => (fits(hit, query) ? hits.push(hit) : hits.length) < wanted);
    return { findings: hits.slice(query.offset, wanted).map((hit) => this.#viewFinding(hit)), total };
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

  #viewGroup({ row, ...tally }: Tally): FindingGroup {
    if (!row) {
      const { title = tally.key, description = '', advice = null } = RULES.find(({ id }) => id === tally.key) ?? {};
      return { title, about: description, advice, ...tally };
    }
    const { ref } = row.container.workload;
    const file = this.#source.locate(ref, row.view.name, null)?.file;
    return {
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
