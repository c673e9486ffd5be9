import { valueAt } from '../model/json';
import type { ContainerManifest, TemplateManifest, WorkloadManifest } from '../model/manifest';
import { probeKey, typesIn, type SomeProbes } from '../model/probe';
import { editBetween } from '../model/probe-edit';
import type { ContainerSpec } from '../model/records';
import type { OwnerAdapter } from './adapter';

export type PatchOperation = { op: 'test' | 'add'; path: string; value: unknown } | { op: 'remove'; path: string };

export type ContainerName = Pick<ContainerSpec, 'name' | 'role'>;

function listName({ role }: ContainerName): 'containers' | 'initContainers' {
  return role === 'sidecar' ? 'initContainers' : 'containers';
}

/**
 * A JSON patch that sets the given probes, and fails unless the object, the container and those probes are still as
 * in `manifest`. A resourceVersion would be no use as the guard: status writes move it all through a restart loop.
 */
export function guardedPatch(
  adapter: OwnerAdapter,
  manifest: WorkloadManifest,
  container: ContainerName,
  probes: SomeProbes,
): PatchOperation[] {
  const template = valueAt(manifest, adapter.templatePath) as TemplateManifest;
  const containers: ContainerManifest[] = template.spec[listName(container)] ?? [];
  const index = containers.findIndex(({ name }) => name === container.name);
  const base = `/${[...adapter.templatePath, 'spec', listName(container), index].join('/')}`;
  return [
    { op: 'test', path: '/metadata/uid', value: manifest.metadata.uid },
    { op: 'test', path: `${base}/name`, value: container.name },
    ...typesIn(probes).flatMap((type): PatchOperation[] => {
      const path = `${base}/${probeKey(type)}`;
      const value = probes[type];
      return [
        { op: 'test', path, value: containers[index]?.[probeKey(type)] ?? null },
        value ? { op: 'add', path, value } : { op: 'remove', path },
      ];
    }),
  ];
}

/** The same change as a strategic merge patch, which is the form that people can read. */
export function readablePatch(
  adapter: OwnerAdapter,
  container: ContainerName,
  before: SomeProbes,
  after: SomeProbes,
): unknown {
  const edits = typesIn(after).map((type) => [probeKey(type), editBetween(before[type] ?? null, after[type] ?? null)]);
  const spec = { [listName(container)]: [{ name: container.name, ...Object.fromEntries(edits) }] };
  return adapter.templatePath.reduceRight<unknown>((inner, key) => ({ [key]: inner }), { spec });
}
