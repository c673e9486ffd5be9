import type { RevisionRef, RollbackStep } from '../../../history/stored-change';
import { ProbedeckError } from '../../../model/api/errors';
import { valueAt } from '../../../model/collections/json';
import type { WorkloadManifest } from '../../../model/kubernetes/manifest';
import type { ObjectRef } from '../../../model/kubernetes/records';
import { revisionsOf, whyNoRollback, type Revision } from '../../../model/kubernetes/revisions';
import type { FieldWrite } from '../../../owners/field-patch';
import type { AssessedContainer, ContainerLookup } from '../../lookup';
import type { PatchTarget } from '../../planning/target';
import type { Draft, StepRequest } from '../action';
import {
  digestOfAnnotation,
  digestOfTemplate,
  restorableAnnotations,
  TEMPLATE_PATH,
  templateInRevision,
} from './templates';

/** An annotation's part is its name. */
interface RollbackDraft extends Draft, Pick<RollbackStep, 'from' | 'to'> {}

export interface RollbackRequest extends StepRequest<RollbackDraft>, Pick<RollbackStep, 'container'> {
  isUndo: boolean;
}

function refOf({ ref: { kind, name }, sequence }: Revision): RevisionRef {
  return { kind, name, revision: sequence };
}

function numberOf({ revision, metadata }: WorkloadManifest): number {
  return revision ?? Number(metadata.annotations?.['deployment.kubernetes.io/revision']);
}

function findRevision(read: WorkloadManifest[], owner: ObjectRef, name: string): WorkloadManifest | undefined {
  return read.find(
    ({ metadata }) => metadata.name === name && metadata.ownerReferences?.some(({ uid }) => uid === owner.uid),
  );
}

function requireNotPaused({ ref, manifest }: PatchTarget): void {
  if (manifest.spec?.paused)
    throw new ProbedeckError(
      'locked',
      `${ref.kind} ${ref.name} is paused, and so cannot be rolled back. Resume it first.`,
    );
}

function annotationWrite(name: string, value: string | undefined): FieldWrite<string> {
  return { part: name, path: ['metadata', 'annotations', name], value: value ?? null };
}

function templateWrite(version: WorkloadManifest): FieldWrite<string> {
  return { part: 'template', path: TEMPLATE_PATH, value: templateInRevision(version) };
}

/** `baseRevision` is the UID of the revision that was the newest when the rollback was offered. */
export function rollbackRequest(known: AssessedContainer, revision: number, baseRevision?: string): RollbackRequest {
  const { workload, spec } = known.container;
  const refusal = whyNoRollback(workload);
  if (refusal) throw new ProbedeckError('locked', refusal);
  const { ref } = workload;
  const subject = `${ref.kind} ${ref.name}`;
  const revisions = revisionsOf(workload);
  const [present, wanted] = [revisions[0], revisions.find(({ sequence }) => sequence === revision)];
  const changed = (): ProbedeckError =>
    new ProbedeckError(
      'conflict',
      `Someone changed the pod template of ${subject} since you loaded it. Review their change, then try again.`,
    );
  return {
    target: ref,
    destinationId: `${ref.uid} template`,
    container: spec.name,
    known,
    isUndo: false,
    reads: [present, wanted].flatMap((version) => version?.ref ?? []),
    // Nothing is refused before this, so that a request which is sent again finds its first result.
    draft(target, read) {
      requireNotPaused(target);
      if (baseRevision !== undefined && baseRevision !== present?.ref.uid) throw changed();
      const [from, to] = [present, wanted].map((version) => version && findRevision(read, ref, version.ref.name));
      if (!present || !wanted || !to || numberOf(to) !== revision) {
        const message = `${subject} has no revision ${revision}. It may have been deleted, or have got a new number in another rollback.`;
        throw new ProbedeckError('not-found', message);
      }
      // The undo depends on this too: it finds the replaced template only in that revision.
      if (
        !from ||
        digestOfTemplate(templateInRevision(from)) !== digestOfTemplate(valueAt(target.manifest, TEMPLATE_PATH))
      )
        throw changed();
      const [held, restored] = ref.kind === 'Deployment' ? [target.manifest, to].map(restorableAnnotations) : [];
      const annotations = Object.keys({ ...held, ...restored }).map((name) => annotationWrite(name, restored?.[name]));
      return {
        from: refOf(present),
        to: refOf(wanted),
        writes: wanted === present ? [] : [templateWrite(to), ...annotations],
      };
    },
  };
}

export function undoRequest(step: RollbackStep, { lookup }: { lookup: ContainerLookup }): RollbackRequest {
  const { target: ref, destinationId, container, from, to } = step;
  const subject = `${ref.kind} ${ref.name}`;
  return {
    target: ref,
    destinationId,
    container,
    known: lookup.byName(ref, container),
    isUndo: true,
    reads: [from, to].map(({ kind, name }) => ({ ...ref, kind, name, uid: '' })),
    draft(target, read) {
      requireNotPaused(target);
      const [edit] = step.edits;
      if (digestOfTemplate(valueAt(target.manifest, TEMPLATE_PATH)) !== edit?.after) {
        const message = `The pod template of ${subject} was changed after this rollback, and an undo would overwrite that.`;
        throw new ProbedeckError('conflict', message);
      }
      const [replaced, restored] = [from, to].map(({ name }) => findRevision(read, ref, name));
      if (!replaced || digestOfTemplate(templateInRevision(replaced)) !== edit.before) {
        const message = `${from.kind} ${from.name} had the template that this rollback replaced, and no longer does. Probedeck keeps no copy. Deploy that version from its source instead.`;
        throw new ProbedeckError('not-undoable', message);
      }
      // The controller copied the Deployment's annotations to its ReplicaSet. One that someone has set since stays.
      const [held, former] = [target.manifest, replaced].map(restorableAnnotations);
      const annotations = step.annotations
        .map((each) => ({ ...each, value: each.before === null ? undefined : former?.[each.name] }))
        .filter(
          ({ name, value, before, after }) =>
            digestOfAnnotation(held?.[name]) === after && digestOfAnnotation(value) === before,
        )
        .map(({ name, value }) => annotationWrite(name, value));
      return {
        from: { ...to, revision: restored ? numberOf(restored) : to.revision },
        to: { ...from, revision: numberOf(replaced) },
        writes: [templateWrite(replaced), ...annotations],
      };
    },
  };
}
