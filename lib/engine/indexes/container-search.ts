import { LRUCache } from 'lru-cache';
import * as z from 'zod';
import type { ContainerPage } from '../../model/api/container';
import { naturalOrder, type SortKey, type SortOrder } from '../../model/api/container-query';
import { ProbedeckError } from '../../model/api/errors';
import type { Viewer } from '../../model/api/people';
import { PROBE_TYPES } from '../../model/probe/probe';
import type { ContainerQuery } from '../../model/api/requests';
import type { Row, RowIndex } from './row';
import { SortedList } from './sorted-list';

/** Each costs every update a little, and one that has been dropped costs its next reader a pass over all rows. */
const MAX_KEPT_RESULTS = 48;

/** The value sorted by, and then what settles a tie. A cursor is the position of a page's last row. */
const positionSchema = z.tuple([z.union([z.string(), z.number()]), z.string()]);
type Position = z.infer<typeof positionSchema>;
type Filter = Pick<ContainerQuery, 'q' | 'namespace' | 'kind' | 'trouble' | 'missing' | 'handler'>;

const SORT_VALUES: Record<SortKey, (row: Row) => string | number> = {
  name: ({ view }) => view.workload.name,
  namespace: ({ view }) => view.namespace,
  restarts: ({ view }) => view.restarts,
  termination: ({ view }) => view.lastTermination?.at ?? '',
  failures: ({ view }) => view.failures.reduce((total, { count }) => total + count, 0),
  harm: ({ assessment }) => assessment?.harm ?? 0,
};

function positionOf(row: Row, sort: SortKey): Position {
  return [SORT_VALUES[sort](row), row.tieBreaker];
}

export function compareValues(a: string | number, b: string | number): number {
  return Number(a > b) - Number(a < b);
}

function comparePositions(a: Position, b: Position, order: SortOrder): number {
  return (order === 'asc' ? 1 : -1) * compareValues(a[0], b[0]) || compareValues(a[1], b[1]);
}

function readCursor(cursor: string): Position {
  try {
    return positionSchema.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch (cause) {
    throw new ProbedeckError('bad-request', 'The cursor is not one that `next` gave. Start again without it.', {
      cause,
    });
  }
}

export function matcher({ q = '', namespace, kind, trouble, missing, handler }: Filter): (row: Row) => boolean {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  return ({ view, text }) =>
    (!namespace || view.namespace === namespace) &&
    (!kind || view.workload.kind === kind) &&
    (!trouble || (trouble === 'any' ? view.trouble !== null : (view.trouble ?? 'none') === trouble)) &&
    (!missing || (view.role !== 'init' && !view.probes[missing])) &&
    (!handler || PROBE_TYPES.some((type) => view.probes[type]?.[handler])) &&
    words.every((word) => text.includes(word));
}

/** The rows that match one filter, in one order, whoever may see them. */
class Result {
  readonly rows: SortedList<Row>;
  readonly #matches: (row: Row) => boolean;
  readonly #countByNamespace = new Map<string, number>();

  constructor(matches: (row: Row) => boolean, compare: (a: Row, b: Row) => number, candidates: Row[]) {
    const rows = candidates.filter(matches);
    this.#matches = matches;
    this.rows = new SortedList(compare, rows);
    for (const row of rows) this.#count(row, 1);
  }

  update(row: Row, action: 'add' | 'delete'): void {
    if (!this.#matches(row)) return;
    this.rows[action](row);
    this.#count(row, action === 'add' ? 1 : -1);
  }

  totalFor(viewer: Viewer): number {
    let total = 0;
    for (const [namespace, count] of this.#countByNamespace) if (viewer.canSee(namespace)) total += count;
    return total;
  }

  #count({ view: { namespace } }: Row, step: 1 | -1): void {
    const count = (this.#countByNamespace.get(namespace) ?? 0) + step;
    if (count > 0) this.#countByNamespace.set(namespace, count);
    else this.#countByNamespace.delete(namespace);
  }
}

/** Keeps the results of recent searches up to date, since an open screen repeats its search after every change. */
export class ContainerSearch implements RowIndex {
  readonly #rows = new Set<Row>();
  readonly #results = new LRUCache<string, Result>({ max: MAX_KEPT_RESULTS });

  add(row: Row): void {
    this.#update(row, 'add');
  }

  delete(row: Row): void {
    this.#update(row, 'delete');
  }

  page(viewer: Viewer, query: ContainerQuery): Pick<ContainerPage, 'total' | 'next'> & { rows: Row[] } {
    const { q, namespace, kind, trouble, missing, handler, sort, order = naturalOrder(sort), offset, limit } = query;
    // By position and not by count, so that rows that come and go between two pages make none repeat.
    const after = query.cursor && readCursor(query.cursor);
    const result = this.#resultOf({ q, namespace, kind, trouble, missing, handler }, sort, order);
    const found: Row[] = [];
    result.rows.walk((row) => {
      const isPast = after && comparePositions(positionOf(row, sort), after, order) <= 0;
      if (!isPast && viewer.canSee(row.view.namespace)) found.push(row);
      return found.length <= offset + limit;
    });
    const rows = found.slice(offset, offset + limit);
    const last = found.length > offset + limit ? rows.at(-1) : undefined;
    const next = last ? Buffer.from(JSON.stringify(positionOf(last, sort))).toString('base64url') : null;
    return { rows, total: result.totalFor(viewer), next };
  }

  #resultOf(filter: Filter, sort: SortKey, order: SortOrder): Result {
    const key = JSON.stringify([filter, sort, order]);
    const compare = (a: Row, b: Row): number => comparePositions(positionOf(a, sort), positionOf(b, sort), order);
    // Taken from the unfiltered result, they are in order already.
    const candidates = (): Row[] =>
      Object.values(filter).some(Boolean) ? this.#resultOf({}, sort, order).rows.toArray() : [...this.#rows];
    const result = this.#results.get(key) ?? new Result(matcher(filter), compare, candidates());
    this.#results.set(key, result);
    return result;
  }

  #update(row: Row, action: 'add' | 'delete'): void {
    this.#rows[action](row);
    for (const result of this.#results.values()) result.update(row, action);
  }
}
