import { capitalise } from '../text/format';
import { amountOf, sameQuantity } from './quantity';
import type { Resources } from './records';

/** As in a container's spec. Null removes a quantity. */
export type ResourceEdits = Partial<Record<'requests' | 'limits', Partial<Record<'cpu' | 'memory', string | null>>>>;

export type ResourceName = 'cpu' | 'memory';
export type ResourceList = 'requests' | 'limits';
export type ResourceField = keyof Resources;

/** Only the fields that a change touches. Null stands for one that is not set. */
export type SomeResources = Partial<Resources>;

/** How long an instance lived under a memory limit, until it was OOMKilled. */
export interface OomKill {
  limitBytes: number;
  seconds: number;
  /** An app that loads more than fits also lives longer under a higher limit, but never gets as far as serving. */
  whileStarting: boolean;
}

export const RESOURCE_FIELDS: Record<ResourceField, { list: ResourceList; name: ResourceName; label: string }> = {
  cpuRequest: { list: 'requests', name: 'cpu', label: 'CPU request' },
  cpuLimit: { list: 'limits', name: 'cpu', label: 'CPU limit' },
  memoryRequest: { list: 'requests', name: 'memory', label: 'memory request' },
  memoryLimit: { list: 'limits', name: 'memory', label: 'memory limit' },
};

export const EVERY_RESOURCE_FIELD = Object.keys(RESOURCE_FIELDS) as ResourceField[];

export function resourceFieldsIn(resources: SomeResources): ResourceField[] {
  return EVERY_RESOURCE_FIELD.filter((field) => resources[field] !== undefined);
}

/** In the shape that they have in a manifest. */
export function toResourceEdits(resources: SomeResources): ResourceEdits {
  const edits: ResourceEdits = {};
  for (const field of resourceFieldsIn(resources)) {
    const { list, name } = RESOURCE_FIELDS[field];
    edits[list] = { ...edits[list], [name]: resources[field] };
  }
  return edits;
}

/** Each field of `after` that differs by value: "memory limit 128Mi → 256Mi". */
export function resourceDifferences(before: SomeResources, after: SomeResources): string[] {
  return resourceFieldsIn(after)
    .filter((field) => !sameQuantity(before[field], after[field]))
    .map((field) => `${RESOURCE_FIELDS[field].label} ${before[field] ?? 'none'} → ${after[field] ?? 'none'}`);
}

export function describeResourceChange(before: SomeResources, after: SomeResources): string {
  return capitalise(resourceDifferences(before, after).join(', '));
}

/** What a request for a change says that it was sized from. */
export function resourcesRevision(resources: SomeResources): string {
  return EVERY_RESOURCE_FIELD.map((field) => amountOf(resources[field]) ?? 'none').join('/');
}
