import * as z from 'zod';
import type { Container, ContainerPage } from '../model/container';
import { naturalOrder, type SortKey } from '../model/container-query';
import { ProbedeckError } from '../model/errors';
import { PROBE_TYPES } from '../model/probe';
import type { ContainerQuery } from '../model/requests';
import type { Row } from './board';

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
  const { workload, namespace, name, id } = row.view;
  return [SORT_VALUES[sort](row), `${workload.name} ${namespace} ${workload.kind} ${name} ${id}`];
}

export function compareValues(a: string | number, b: string | number): number {
  return Number(a > b) - Number(a < b);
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

export function matcher({
  q = '',
  namespace,
  kind,
  trouble,
  missing,
  handler,
}: Partial<ContainerQuery>): (view: Container) => boolean {
  const words = q.toLowerCase().split(/\s+/).filter(Boolean);
  const hasWords = (view: Container): boolean => {
    const text =
      `${view.namespace}/${view.workload.name}/${view.name} ${view.workload.kind} ${view.image}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return (view) =>
    (!namespace || view.namespace === namespace) &&
    (!kind || view.workload.kind === kind) &&
    (!trouble || (trouble === 'any' ? view.trouble !== null : (view.trouble ?? 'none') === trouble)) &&
    (!missing || !view.probes[missing]) &&
    (!handler || PROBE_TYPES.some((type) => view.probes[type]?.[handler])) &&
    (words.length === 0 || hasWords(view));
}

export function searchContainers(
  rows: Row[],
  query: ContainerQuery,
): Pick<ContainerPage, 'total' | 'next'> & { rows: Row[] } {
  const { sort, order = naturalOrder(sort), cursor, offset, limit } = query;
  const direction = order === 'asc' ? 1 : -1;
  const compare = (a: Position, b: Position): number =>
    direction * compareValues(a[0], b[0]) || compareValues(a[1], b[1]);
  const matches = matcher(query);

  const found = rows
    .filter(({ view }) => matches(view))
    .map((row) => ({ row, position: positionOf(row, sort) }))
    .sort((a, b) => compare(a.position, b.position));
  // By position and not by count, so that rows that come and go between two pages make none repeat.
  const after = cursor && readCursor(cursor);
  const rest = after ? found.filter(({ position }) => compare(position, after) > 0) : found;
  const page = rest.slice(offset, offset + limit);
  const more = rest.length > offset + limit;
  return {
    rows: page.map(({ row }) => row),
    total: found.length,
    next: more ? Buffer.from(JSON.stringify(page.at(-1)?.position)).toString('base64url') : null,
  };
}
