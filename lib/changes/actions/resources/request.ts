import type { ResourcesStep } from '../../../history/stored-change';
import { ProbedeckError } from '../../../model/api/errors';
import { formatPath, type FieldPath } from '../../../model/collections/json';
import type { Destination } from '../../../model/kubernetes/destination';
import type { Manifest } from '../../../model/kubernetes/manifest';
import { amountOf, sameQuantity } from '../../../model/kubernetes/quantity';
import type { ObjectRef } from '../../../model/kubernetes/records';
import {
  EVERY_RESOURCE_FIELD,
  RESOURCE_FIELDS,
  resourcesRevision,
  type ResourceField,
  type SomeResources,
  type ResourceEdits,
} from '../../../model/kubernetes/resources';
import { whyResourcesLocked } from '../../../model/kubernetes/resources-owner';
import type { WorkloadContainer } from '../../../model/kubernetes/workload';
import { listOf } from '../../../model/text/format';
import { templateControlOf } from '../../../owners/control';
import { heldAt, holds, undoWrites, type FieldWrite } from '../../../owners/field-patch';
import { adapterFor } from '../../../owners/registry';
import type { AssessedContainer, ContainerLookup } from '../../lookup';
import type { Draft, StepRequest } from '../action';

export interface ResourcesRequest
  extends StepRequest<Draft<ResourceField>>, Pick<ResourcesStep, 'workload' | 'container'> {
  /** Where the target has the container. */
  path: FieldPath;
  destination: Pick<Destination, 'operator' | 'overruledBy' | 'deployer'>;
  /** An undo goes back to values that were there, so nothing but the API server may refuse it. */
  isUndo: boolean;
}

function destinationOf(container: WorkloadContainer | undefined): ResourcesRequest['destination'] {
  const deployer = container?.workload.templateChain.map(({ record }) => record?.deployer).find(Boolean) ?? null;
  return { operator: null, overruledBy: null, deployer };
}

function containerPath({ workload, spec }: WorkloadContainer): FieldPath {
  const list = spec.role === 'app' ? 'containers' : 'initContainers';
  return [...(adapterFor(workload.templateChain[0].ref)?.templatePath ?? []), 'spec', list, { name: spec.name }];
}

function pathOf(container: FieldPath, field: ResourceField): FieldPath {
  return [...container, 'resources', RESOURCE_FIELDS[field].list, RESOURCE_FIELDS[field].name];
}

export function resourcesAt(manifest: Manifest, container: FieldPath): SomeResources {
  // A custom resource may hold a quantity as a number.
  const at = (field: ResourceField): string | null =>
    (heldAt(manifest, pathOf(container, field)) as string | number | null)?.toString() ?? null;
  return Object.fromEntries(EVERY_RESOURCE_FIELD.map((field) => [field, at(field)]));
}

/** The value is a whole list where an undo removed the one that its change had created. */
function holdsValue(manifest: Manifest, path: FieldPath, value: unknown): boolean {
  return amountOf(value) === null ? holds(manifest, path, value) : sameQuantity(heldAt(manifest, path), value);
}

function requireContainer(manifest: Manifest, { kind, name }: ObjectRef, path: FieldPath): void {
  if (!heldAt(manifest, path)) throw new ProbedeckError('conflict', `${kind} ${name} no longer has this container.`);
}

function checkedWrites(container: FieldPath, edits: ResourceEdits): FieldWrite<ResourceField>[] {
  return EVERY_RESOURCE_FIELD.flatMap((part) => {
    const { list, name, label } = RESOURCE_FIELDS[part];
    const value = edits[list]?.[name];
    if (value === undefined) return [];
    if (value !== null && !amountOf(value)) {
      const example = name === 'cpu' ? '500m' : '256Mi';
      throw new ProbedeckError('bad-request', `The ${label} must be a quantity above zero, such as ${example}.`);
    }
    return { part, path: pathOf(container, part), value };
  });
}

/** Throws for a container whose resources cannot be changed from here. */
export function resourcesRequest(
  known: AssessedContainer,
  { resources, baseRevision }: { resources: ResourceEdits; baseRevision?: string },
): ResourcesRequest {
  const { container } = known;
  const locked = whyResourcesLocked(container) ?? templateControlOf(container).locked;
  if (locked) throw new ProbedeckError('locked', locked);
  const [{ ref: target }] = container.workload.templateChain;
  const path = containerPath(container);
  const writes = checkedWrites(path, resources);
  return {
    target,
    destinationId: `${target.uid} ${formatPath([...path, 'resources'])}`,
    workload: container.workload.ref,
    container: container.spec.name,
    known,
    path,
    destination: destinationOf(container),
    isUndo: false,
    draft({ manifest }) {
      requireContainer(manifest, target, path);
      const changed = writes.filter((write) => !sameQuantity(heldAt(manifest, write.path), write.value));
      const current = [undefined, resourcesRevision(resourcesAt(manifest, path))];
      if (changed.length > 0 && !current.includes(baseRevision)) {
        const message = `Someone changed this container's resources since you loaded them. Review their change, then try again.`;
        throw new ProbedeckError('conflict', message);
      }
      return { writes: changed };
    },
  };
}

export function undoRequest(
  { target, destinationId, workload, container, edits: all }: ResourcesStep,
  { lookup, partlyReverted }: { lookup: ContainerLookup; partlyReverted: boolean },
): ResourcesRequest {
  const known = lookup.byName(workload, container);
  const written = all[0]?.path ?? [];
  const path = written.slice(0, written.lastIndexOf('resources'));
  return {
    target,
    destinationId,
    workload,
    container,
    known,
    path,
    destination: destinationOf(known?.container),
    isUndo: true,
    draft({ manifest }) {
      requireContainer(manifest, target, path);
      const edits = all.filter((edit) => !partlyReverted || !holdsValue(manifest, edit.path, edit.before));
      const edited = edits.filter((edit) => !holdsValue(manifest, edit.path, edit.after));
      if (edited.length === 0) return { writes: undoWrites(manifest, edits) };
      const fields = listOf(edited.map(({ part }) => RESOURCE_FIELDS[part].label));
      const message = `Someone edited the ${fields} after this change, and an undo would overwrite that.`;
      throw new ProbedeckError('conflict', message);
    },
  };
}
