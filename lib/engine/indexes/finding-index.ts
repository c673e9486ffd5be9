import { workloadKey } from '../../inventory/identity';
import { SEVERITIES, type Finding } from '../../model/api/audit';
import { isOpen } from '../../model/api/audit-report';
import type { Viewer } from '../../model/api/people';
import type { FindingQuery } from '../../model/api/requests';
import type { Auditor } from './auditor';
import { compareValues, matcher } from './container-search';
import { CoverageTally, type Covered } from './coverage';
import { FindingCounts, type FindingTraits } from './finding-counts';
import type { Row, RowIndex } from './row';
import { inSlices, inSpareTime } from '../../sources/time-slices';
import { SortedList } from './sorted-list';

/** A finding, with all that it is filtered and counted by at hand. */
export interface IndexedFinding extends FindingTraits {
  row: Row;
  finding: Finding;
  workload: string;
}

function hitsOf(row: Row, findings: Finding[]): IndexedFinding[] {
  const { namespace, locked } = row.view;
  const workload = workloadKey(row.container.workload.ref);
  return findings.map((finding) => {
    const { rule, severity, fix, evidence } = finding;
    const open = isOpen(finding);
    const fixable = fix !== null && open && locked === null;
    return { rule, severity, row, finding, namespace, workload, open, fixable, observed: Boolean(evidence) };
  });
}

function rankOf({ severity, observed }: IndexedFinding): number {
  return 2 * SEVERITIES.indexOf(severity) + Number(!observed);
}

function worstFirst(a: IndexedFinding, b: IndexedFinding): number {
  return (
    rankOf(a) - rankOf(b) ||
    compareValues(a.workload, b.workload) ||
    compareValues(a.row.view.name, b.row.view.name) ||
    Number(b.fixable) - Number(a.fixable) ||
    compareValues(a.rule, b.rule)
  );
}

/** Its findings may say how long ago something happened, so they are not worked out before they are wanted. */
function hasPast({ view }: Row): boolean {
  return view.trouble !== null || view.lastTermination !== null || view.failures.length > 0;
}

type Scope = Pick<FindingQuery, 'q' | 'namespace' | 'workload'>;

function namespaceTest(viewer: Viewer, scope: Scope): (namespace: string) => boolean {
  return (namespace) => (!scope.namespace || namespace === scope.namespace) && viewer.canSee(namespace);
}

/** Every finding of the index, worst first. */
export class FindingIndex implements RowIndex {
  readonly #auditor: Pick<Auditor, 'findingsOf'>;
  readonly #unaudited = new Set<Row>();
  readonly #hitsByRow = new Map<Row, IndexedFinding[]>();
  readonly #hits = new SortedList(worstFirst);
  readonly #coverage = new CoverageTally();
  readonly #counts = new FindingCounts();
  #catchingUp: Promise<void> | null = null;

  constructor(auditor: Pick<Auditor, 'findingsOf'>) {
    this.#auditor = auditor;
  }

  add(row: Row): void {
    this.#unaudited.add(row);
  }

  delete(row: Row): void {
    if (this.#unaudited.delete(row)) return;
    for (const hit of this.#hitsByRow.get(row) ?? []) {
      this.#hits.delete(hit);
      this.#counts.count(hit, -1);
    }
    this.#hitsByRow.delete(row);
    this.#coverage.count(row, this.#auditor.findingsOf(row), -1);
  }

  /** Audits in the background, so that the first to ask does not wait for the whole fleet. */
  prepare(signal: AbortSignal): Promise<void> {
    return inSpareTime(this.#unaudited, (row) => hasPast(row) || this.#audit(row), signal);
  }

  /** Audits all that is due in slices, however many wait for it. The queries would do it in one go. */
  catchUp(): Promise<void> {
    this.#catchingUp ??= inSlices(this.#unaudited, (row) => this.#audit(row)).finally(() => (this.#catchingUp = null));
    return this.#catchingUp;
  }

  coverage(viewer: Viewer, scope: Scope): Covered {
    for (const row of this.#unaudited) this.#audit(row);
    if (!scope.q) return this.#coverage.of(namespaceTest(viewer, scope));
    const [tally, matches] = [new CoverageTally(), matcher({ q: scope.q })];
    for (const row of this.#hitsByRow.keys()) if (matches(row)) tally.count(row, this.#auditor.findingsOf(row), 1);
    return tally.of(namespaceTest(viewer, scope));
  }

  /** Worst first, until `visit` returns false. */
  forEach(viewer: Viewer, scope: Scope, visit: (hit: IndexedFinding) => unknown): void {
    for (const row of this.#unaudited) this.#audit(row);
    const [isWanted, matches] = [namespaceTest(viewer, scope), matcher({ q: scope.q })];
    this.#hits.walk((hit) => {
      const isOfWorkload = !scope.workload || hit.workload === scope.workload;
      return isOfWorkload && isWanted(hit.namespace) && (!scope.q || matches(hit.row)) ? visit(hit) : true;
    });
  }

  /** As `forEach`, in no order, and with findings that are alike given once where the scope allows. */
  forEachAlike(viewer: Viewer, scope: Scope, visit: (traits: FindingTraits, count: number) => void): void {
    if (scope.q || scope.workload) return this.forEach(viewer, scope, (hit) => void visit(hit, 1));
    for (const row of this.#unaudited) this.#audit(row);
    const isWanted = namespaceTest(viewer, scope);
    this.#counts.forEach((traits, count) => isWanted(traits.namespace) && visit(traits, count));
  }

  #audit(row: Row): void {
    if (!this.#unaudited.has(row)) return;
    const findings = this.#auditor.findingsOf(row);
    const hits = hitsOf(row, findings);
    this.#coverage.count(row, findings, 1);
    for (const hit of hits) {
      this.#hits.add(hit);
      this.#counts.count(hit, 1);
    }
    this.#hitsByRow.set(row, hits);
    this.#unaudited.delete(row);
  }
}
