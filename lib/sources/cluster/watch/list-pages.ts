import { sumOf } from '../../../model/text/format';
import type { Manifest } from '../../../model/kubernetes/manifest';
import type { ListProgress } from '../../../model/api/status';
import type { Kind } from '../../kinds';
import { inSlices } from '../../time-slices';
import type { ApiClient } from '../client/api-client';
import { collectionPath } from '../client/api-paths';
import { parseListPage, type ListPage } from './list-page';

const PAGE_SIZE = 500;
const LIST_TIMEOUT_MS = 70_000;

export interface ListOptions {
  client: ApiClient;
  kind: Kind;
  /** Undefined for all. */
  namespace: string | undefined;
  pageSize?: number;
  onProgress?(progress: ListProgress): void;
}

export function sumProgress(lists: ListProgress[]): ListProgress {
  const known = lists.length > 0 && lists.every(({ total }) => total !== null);
  return {
    read: sumOf(lists.map(({ read }) => read)),
    total: known ? sumOf(lists.map(({ total }) => total ?? 0)) : null,
  };
}

/** Hands over each object of a collection, page by page. Resolves to the version that a watch goes on from. */
export async function listPages(
  { client, kind, namespace, pageSize = PAGE_SIZE, onProgress }: ListOptions,
  signal: AbortSignal,
  onItem: (item: Manifest) => void,
): Promise<string> {
  const ask = (token?: string): Promise<ListPage> => {
    const query = { limit: pageSize, continue: token };
    const request = { path: collectionPath(kind, namespace), query, signal, timeoutMs: LIST_TIMEOUT_MS };
    return client.parsed(request, parseListPage);
  };
  let read = 0;
  const takeItem = (item: Manifest): void => {
    onItem(item);
    read++;
  };
  const take = async ({ metadata, items }: ListPage): Promise<void> => {
    await inSlices(items, takeItem, signal);
    signal.throwIfAborted();
    const remaining = metadata.continue ? metadata.remainingItemCount : 0;
    onProgress?.({ read, total: remaining === undefined ? null : read + remaining });
  };

  let page = await ask();
  while (page.metadata.continue) {
    // The API server makes the next page while this one is taken in.
    const next = ask(page.metadata.continue);
    // Its failure is handled below, unless `take` fails first.
    next.catch(() => {});
    await take(page);
    page = await next;
  }
  await take(page);
  return page.metadata.resourceVersion;
}
