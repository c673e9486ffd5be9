import type { Manifest } from '../../model/manifest';
import type { Kind } from '../kinds';
import type { ApiClient } from './api-client';
import { collectionPath } from './api-paths';

const PAGE_SIZE = 500;
const LIST_TIMEOUT_MS = 70_000;

interface ListPage {
  metadata: { resourceVersion: string; continue?: string };
  items: Manifest[] | null;
}

export interface ListOptions {
  client: ApiClient;
  kind: Kind;
  /** Undefined for all. */
  namespace: string | undefined;
  pageSize?: number;
}

/** Hands over each object of a collection, page by page. Resolves to the version that a watch goes on from. */
export async function listPages(
  { client, kind, namespace, pageSize = PAGE_SIZE }: ListOptions,
  signal: AbortSignal,
  onItem: (item: Manifest) => void,
): Promise<string> {
  let page: ListPage | undefined;
  do {
    const query: Record<string, string | number | undefined> = {
      limit: pageSize,
      fieldSelector: kind.fieldSelector,
      continue: page?.metadata.continue,
    };
    const request = { path: collectionPath(kind, namespace), query, signal, timeoutMs: LIST_TIMEOUT_MS };
    page = (await client.json<ListPage>(request)).body;
    for (const item of page.items ?? []) onItem(item);
  } while (page.metadata.continue);
  return page.metadata.resourceVersion;
}
