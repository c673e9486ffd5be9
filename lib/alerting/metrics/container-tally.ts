import type { Finding } from '../../model/api/audit';
import { isOpen } from '../../model/api/audit-report';
import type { Cause, Trouble } from '../../model/api/verdict';
import type { Auditor } from '../../engine/indexes/auditor';
import type { Row, RowIndex } from '../../engine/indexes/row';
import { inSlices } from '../../sources/time-slices';

type Counted = Pick<Finding, 'rule'> & { level: Finding['severity'] | 'silenced' };

/** Counts verdicts and findings one row at a time, so that a scrape pays only for what changed since the last. */
export class ContainerTally implements RowIndex {
  containers = 0;
  readonly #auditor: Pick<Auditor, 'peek'>;
  readonly #counts = new Map<string, number>();
  readonly #unaudited = new Set<Row>();
  readonly #findings = new Map<Row, Counted[]>();

  constructor(auditor: Pick<Auditor, 'peek'>) {
    this.#auditor = auditor;
  }

  add(row: Row): void {
    this.#countRow(row, 1);
    this.#unaudited.add(row);
  }

  delete(row: Row): void {
    this.#countRow(row, -1);
    for (const { rule, level } of this.#findings.get(row) ?? []) this.#count(rule, level, -1);
    this.#findings.delete(row);
    this.#unaudited.delete(row);
  }

  /** The first scrape may have a whole fleet to audit, and holds up no request for it. */
  async catchUp(signal: AbortSignal): Promise<void> {
    await inSlices([...this.#unaudited], (row) => this.#audit(row), signal);
    if (!signal.aborted) for (const row of this.#unaudited) this.#audit(row);
  }

  verdicts(cause: Cause, trouble: Trouble): number {
    return this.#counts.get(`${cause} ${trouble}`) ?? 0;
  }

  findings(rule: string, level: Counted['level']): number {
    return this.#counts.get(`${rule} ${level}`) ?? 0;
  }

  #audit(row: Row): void {
    if (!this.#unaudited.delete(row)) return;
    const findings = this.#auditor
      .peek(row)
      .map((finding): Counted => ({ rule: finding.rule, level: isOpen(finding) ? finding.severity : 'silenced' }));
    for (const { rule, level } of findings) this.#count(rule, level, 1);
    this.#findings.set(row, findings);
  }

  #countRow({ assessment }: Row, step: 1 | -1): void {
    this.containers += step;
    if (assessment) this.#count(assessment.verdict.cause, assessment.trouble, step);
  }

  #count(what: string, how: string, step: 1 | -1): void {
    const key = `${what} ${how}`;
    this.#counts.set(key, (this.#counts.get(key) ?? 0) + step);
  }
}
