import { TROUBLES } from './verdict';

export const SORT_KEYS = ['name', 'namespace', 'restarts', 'termination', 'failures', 'harm'] as const;
export type SortKey = (typeof SORT_KEYS)[number];

export const SORT_ORDERS = ['asc', 'desc'] as const;
export type SortOrder = (typeof SORT_ORDERS)[number];

export const TROUBLE_FILTERS = ['any', ...TROUBLES, 'none'] as const;

export const MAX_PAGE_SIZE = 1000;

/** Names read best from A to Z, and numbers with the worst on top. */
export function naturalOrder(sort: SortKey): SortOrder {
  return sort === 'name' || sort === 'namespace' ? 'asc' : 'desc';
}
