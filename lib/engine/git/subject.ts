import type { BatchService } from '../../changes/batch/batch-service';
import type { ChangeService } from '../../changes/change-service';
import { viewRef } from '../../changes/change-view';
import { namer } from '../../formats/export/safe-text';
import type { TakenStep } from '../../formats/export/step';
import type { StoredChange } from '../../history/stored-change';
import { digest } from '../../inventory/identity';
import type { ChangeTarget } from '../../model/api/change';
import type { ProposalItem } from '../../model/api/git';
import type { Viewer } from '../../model/api/people';
import type { GitSubject } from '../../model/api/requests';
import { groupBy } from '../../model/collections/some';
import type { ExportService } from '../services/export-service';
import { cureOf, editsOf, whyNotCommittable, type Cure } from './cures';

export const BRANCH_FOLDER = 'probedeck';

export interface SubjectTools {
  changes: ChangeService;
  batches: BatchService;
  exports: ExportService;
}

/** What someone wants to make permanent. */
export interface Subject {
  /** The same each time, so that asking twice makes no second branch. */
  branch: string;
  cures: Cure[];
  leftOut: ProposalItem[];
  warnings?: string[];
}

function branchFor(name: string | undefined, key: unknown): string {
  return `${BRANCH_FOLDER}/${namer()(name?.slice(0, 50) ?? 'batch')}-${digest(key).slice(0, 8)}`;
}

function leftOutItem(target: ChangeTarget, reason: string): ProposalItem {
  return { target, state: 'left-out', source: null, notes: [reason], postRenderPatch: null };
}

function ofChanges({ exports }: SubjectTools, viewer: Viewer, changes: StoredChange[]): Omit<Subject, 'branch'> {
  const subject: Omit<Subject, 'branch'> = { cures: [], leftOut: [] };
  for (const change of changes) {
    const [{ target }] = change.steps;
    const reason = whyNotCommittable(change);
    if (reason) subject.leftOut.push(leftOutItem(viewRef(target), reason));
    else subject.cures.push(cureOf(change, exports.appliedTo(viewer, target)));
  }
  return subject;
}

function ofSteps(steps: TakenStep[]): Subject {
  const cures = groupBy(steps, ({ target }) => target.uid).map((own) => ({
    target: own[0].target,
    changes: [],
    edits: editsOf(own),
  }));
  return { branch: branchFor(cures.length === 1 ? cures[0]?.target.name : undefined, cures), cures, leftOut: [] };
}

/** Throws "not-found" for what the viewer may not see. */
export async function subjectOf(tools: SubjectTools, viewer: Viewer, of: GitSubject): Promise<Subject> {
  const { changes, batches, exports } = tools;
  if ('edit' in of) return ofSteps(await exports.stepsOfEdit(viewer, of.edit));
  if ('edits' in of) {
    const { steps, unsupported } = await exports.stepsOfAction(viewer, of.edits);
    return { ...ofSteps(steps), warnings: unsupported };
  }
  if ('change' in of) {
    const change = changes.madeHere(viewer, of.change);
    return { ...ofChanges(tools, viewer, [change]), branch: branchFor(change.steps[0].target.name, change.id) };
  }
  const { items } = batches.get(viewer, of.batch);
  const made = items.flatMap(({ change }) => (change ? changes.madeHere(viewer, change.id) : []));
  const { cures, leftOut } = ofChanges(tools, viewer, made);
  const unchanged = items.flatMap(({ change, target }) =>
    change ? [] : leftOutItem(target, 'It has not been changed.'),
  );
  return { branch: branchFor(undefined, of.batch), cures, leftOut: [...leftOut, ...unchanged] };
}
