import { collectionPath } from '../../lib/sources/cluster/client/api-paths';
import { RELATED_KINDS, KINDS, NODES, type Kind } from '../../lib/sources/kinds';
import { sumOf } from '../../lib/model/text/format';
import type { LabClient, Page } from './lab-client';

async function pageThrough(client: LabClient, kind: Kind): Promise<number> {
  const query = new URLSearchParams({ limit: '500' });
  for (let objects = 0; ;) {
    const { items, metadata } = await client.send<Page<unknown>>('GET', `${collectionPath(kind)}?${query}`);
    objects += items.length;
    if (!metadata.continue) return objects;
    query.set('continue', metadata.continue);
  }
}

/** Pages through every kind that Probedeck lists, all kinds at once, parses each page and keeps nothing. */
export async function measureFloor(client: LabClient): Promise<{ ms: number; objects: number }> {
  const startedAt = performance.now();
  const counts = await Promise.all([...KINDS, NODES, ...RELATED_KINDS].map((kind) => pageThrough(client, kind)));
  return { ms: performance.now() - startedAt, objects: sumOf(counts) };
}
