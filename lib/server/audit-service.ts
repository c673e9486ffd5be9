import { RULES } from '../audit/registry';
import { workloadKey } from '../inventory/identity';
import { SEVERITIES, type Finding } from '../model/audit';
import {
  countSeverities,
  isOpen,
  type AuditOverview,
  type Coverage,
  type FindingGroup,
  type FindingPage,
  type Grouping,
  type ListedFinding,
} from '../model/audit-report';
import type { Viewer } from '../model/people';
import { mapProbeTypes } from '../model/probe';
import type { AuditQuery, FindingQuery } from '../model/requests';
import { groupBy, type Some } from '../model/some';
import type { Source } from '../sources/source';
import type { Board, Row } from './board';
import { compareValues, matcher } from './container-search';

interface Hit {
  row: Row;
  finding: Finding;
  workload: string;
}

function worstFirst(a: Hit, b: Hit): number {
  const rank = ({ finding: { severity, evidence } }: Hit): number =>
    2 * SEVERITIES.indexOf(severity) + Number(!evidence);
  return (
    rank(a) - rank(b) ||
    compareValues(a.workload, b.workload) ||
    compareValues(a.row.view.name, b.row.view.name) ||
    compareValues(a.finding.rule, b.finding.rule)
  );
}

function isFixable({ finding, row }: Hit): boolean {
  return finding.fix !== null && isOpen(finding) && row.view.locked === null;
}

function narrow(hits: Hit[], { severity, rule, workload, silenced, fixable }: FindingQuery): Hit[] {
  const fits = (hit: Hit): boolean =>
    isOpen(hit.finding) !== silenced &&
    (!severity || hit.finding.severity === severity) &&
    (!rule || hit.finding.rule === rule) &&
    (fixable === undefined || isFixable(hit) === fixable) &&
    (!workload || hit.workload === workload);
  return hits.filter(fits).sort(worstFirst);
}

/** Those that have been seen to do harm come before the rest of their severity, and then the most frequent. */
function worstGroupFirst(a: FindingGroup, b: FindingGroup): number {
  const worst = SEVERITIES.find((severity) => a.counts[severity] + b.counts[severity] > 0) ?? 'info';
  const has = (count: number): number => Number(count > 0);
  return (
    has(b.counts[worst]) - has(a.counts[worst]) ||
    has(b.observed) - has(a.observed) ||
    b.counts[worst] - a.counts[worst]
  );
}

/** All that a viewer may ask about findings. */
export class AuditService {
  readonly #source: Source;
  readonly #board: Board;

  constructor(source: Source, board: Board) {
    this.#source = source;
    this.#board = board;
  }

  overview(viewer: Viewer, query: AuditQuery): AuditOverview {
    const { by, offset, limit } = query;
    const rows = this.#rows(viewer, query);
    const hits = this.#hitsIn(rows);
    const open = hits.map(({ finding }) => finding).filter(isOpen);
    const groups = groupBy(narrow(hits, query), (hit) => (by === 'rule' ? hit.finding.rule : hit.workload))
      .map((group) => this.#viewGroup(group, by))
      .sort(worstGroupFirst);
    return {
      synced: this.#source.status().synced,
      coverage: groupBy(rows, ({ view }) => view.namespace)
        .map((group) => this.#coverageOf(group))
        .sort((a, b) => compareValues(a.namespace, b.namespace)),
      counts: countSeverities(open),
      silenced: hits.length - open.length,
      by,
      groups: groups.slice(offset, offset + limit),
      total: groups.length,
    };
  }

  /** Worst first. */
  findings(viewer: Viewer, query: FindingQuery): FindingPage {
    const hits = narrow(this.#hitsIn(this.#rows(viewer, query)), query);
    const page = hits.slice(query.offset, query.offset + query.limit);
    return { findings: page.map((hit) => this.#viewFinding(hit)), total: hits.length };
  }

  #rows(viewer: Viewer, { q, namespace }: FindingQuery): Row[] {
    const matches = matcher({ q, namespace });
    return this.#board.rows(viewer).filter(({ view }) => matches(view));
  }

  #hitsIn(rows: Row[]): Hit[] {
    return rows.flatMap((row) => {
      const workload = workloadKey(row.container.workload.ref);
      return this.#board.auditor.findingsOf(row).map((finding) => ({ row, finding, workload }));
    });
  }

  #coverageOf(rows: Some<Row>): Coverage {
    return {
      namespace: rows[0].view.namespace,
      containers: rows.length,
      probes: mapProbeTypes((type) => rows.filter(({ view }) => view.probes[type]).length),
      counts: countSeverities(rows.flatMap((row) => this.#board.auditor.findingsOf(row)).filter(isOpen)),
    };
  }

  #viewGroup(hits: Some<Hit>, by: Grouping): FindingGroup {
    const [{ row, finding, workload }] = hits;
    const tally = {
      counts: countSeverities(hits.map((hit) => hit.finding)),
      fixable: hits.filter(isFixable).length,
      observed: hits.filter((hit) => hit.finding.evidence).length,
    };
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

  #viewFinding({ row: { view, container }, finding }: Hit): ListedFinding {
    const { id: containerId, namespace, workload, name, locked } = view;
    const location = this.#source.locate(container.workload.ref, name, finding.probe);
    return { ...finding, containerId, namespace, workload, container: name, location, locked };
  }
}
