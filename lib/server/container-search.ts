import { z } from 'zod';
import type { ContainerPage } from '../model/container';
import { naturalOrder, type SortKey, type SortOrder } from '../model/container-query';
import { ProbedeckError } from '../model/errors';
import type { Viewer } from '../model/people';
import { PROBE_TYPES } from '../model/probe';
import type { ContainerQuery } from '../model/requests';
import type { Row, RowIndex } from './row';
import { SortedList } from './sorted-list';

/** The value sorted by, and then what settles a tie. A cursor is the position of a page's last row. */
const positionSchema = z.tuple([z.union([z.string(), z.number()]), z.string()]);
type Position = z.infer<typeof positionSchema>;

const SORT_VALUES: Record<SortKey, (row: Row) => string | number> = {
  name: ({ view }) => view.workload.name,
  namespace: ({ view }) => view.namespace,
  restarts: ({ view }) => view.restarts,
  termination: ({ view }) => view.lastTermination?.at ?? '',
  failures: ({ view }) => view.failures.reduce((total, { count }) => total + count, 0),
  harm: ({ assessment }) => assessment?.harm ?? 0,
};

function positionOf(row: Row, sort: SortKey): Position {
  return [SORT_VALUES[sort](row), row.tie];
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

export function matcher(
  viewer: Viewer,
  { q = '', namespace, kind, trouble, missing, handler }: Partial<ContainerQuery>,
): (row: Row) => boolean {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  return ({ view, text }) =>
    (!namespace || view.namespace === namespace) &&
    (!kind || view.workload.kind === kind) &&
    (!trouble || (trouble === 'any' ? view.trouble !== null : (view.trouble ?? 'none') === trouble)) &&
    (!missing || !view.probes[missing]) &&
    (!handler || PROBE_TYPES.some((type) => view.probes[type]?.[handler])) &&
    words.every((word) => text.includes(word)) &&
    viewer.canSee(view.namespace);
}

/** Some rows, in each order that has been asked for. */
class Orders {
  readonly #rows = new Set<Row>();
  readonly #lists = new Map<string, SortedList<Row>>();

  update(row: Row, action: 'add' | 'delete'): void {
    this.#rows[action](row);
    for (const list of this.#lists.values()) list[action](row);
  }

  by(sort: SortKey, order: SortOrder): SortedList<Row> {
    const compare = (a: Row, b: Row): number => comparePositions(positionOf(a, sort), positionOf(b, sort), order);
    const list = this.#lists.get(`${sort} ${order}`) ?? new SortedList(compare, [...this.#rows]);
    this.#lists.set(`${sort} ${order}`, list);
    return list;
  }
}

/** Finds a page of rows in one pass, with nothing to sort. Triage passes only over those in trouble. */
export class ContainerSearch implements RowIndex {
  readonly #all = new Orders();
  readonly #troubled = new Orders();

  add(row: Row): void {
    this.#update(row, 'add');
  }

  delete(row: Row): void {
    this.#update(row, 'delete');
  }

  page(viewer: Viewer, query: ContainerQuery): Pick<ContainerPage, 'total' | 'next'> & { rows: Row[] } {
    const { sort, order = naturalOrder(sort), trouble = 'none', cursor, offset, limit } = query;
    const matches = matcher(viewer, query);
    // By position and not by count, so that rows that come and go between two pages make none repeat.
    const after = cursor && readCursor(cursor);
    const rows: Row[] = [];
    let [total, rest] = [0, 0];
    (trouble === 'none' ? this.#all : this.#troubled).by(sort, order).forEach((row) => {
      if (!matches(row)) return;
      total++;
      if (after && rest === 0 && comparePositions(positionOf(row, sort), after, order) <= 0) return;
      if (rest++ >= offset && rows.length < limit) rows.push(row);
    });
    const last = rest > offset + limit ? rows.at(-1) : undefined;
    return {
      rows,
      total,
      next: last ? Buffer.from(JSON.stringify(positionOf(last, sort))).toString('base64url') : null,
    };
  }

  #update(row: Row, action: 'add' | 'delete'): void {
    this.#all.update(row, action);
    if (row.view.trouble) this.#troubled.update(row, action);
  }
}
