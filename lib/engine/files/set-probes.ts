import { checkedEdits } from '../../changes/actions/probes/draft';
import type { Config } from '../../config/config';
import { isProbedeckError, ProbedeckError } from '../../model/api/errors';
import { pickProbes } from '../../model/probe/probe';
import { applyEdits, changedTypes } from '../../model/probe/probe-edit';
import { listOf } from '../../model/text/format';
import { FileSet } from '../../sources/files/file-set';
import { editsFrom, parseAssignment, type Assignment } from './assignments';
import { editManifests } from './edit-manifests';
import { editRendered } from './edit-rendered';
import { containersIn, type ContainerEdit, type FileContainer } from './file-containers';
import type { EditOptions, EditReport } from './edit-report';
import { PendingEdits } from './pending-edits';
import { selectContainers, type Selection } from './select-containers';

export interface SetRequest extends Selection {
  /** Each is PROBE.FIELD=VALUE. */
  assignments: string[];
}

function editOf(found: FileContainer, assignments: Assignment[]): ContainerEdit | [] {
  const { probes: before, notes, role } = found.container.spec;
  if (role === 'init') throw new ProbedeckError('locked', 'An init container cannot have probes.');
  const edited = checkedEdits({ limits: notes?.limits ?? {} }, before, editsFrom(assignments, before));
  const changed = changedTypes(before, edited);
  return changed.length > 0 ? { ...found, probes: pickProbes({ ...before, ...edited }, changed) } : [];
}

function noteOnInheriting(inheriting: FileContainer[]): string[] {
  const environments = listOf(inheriting.flatMap(({ rendered }) => rendered?.target.environment ?? []));
  return environments
    ? [
        `This is a default of the chart, so it applies to ${environments} too, unless it is overridden there. To change one environment, use --in.`,
      ]
    : [];
}

/** Sets fields of one container's probes. Nothing is changed unless all of it can be. */
export async function setProbes(options: EditOptions, request: SetRequest, config: Config): Promise<EditReport> {
  const assignments = request.assignments.map(parseAssignment);
  const types = assignments.map(({ type }) => type);
  const files = await FileSet.open(options.paths, options.namespaces, options.exclude, options.values);
  const { gaps, unread } = files.objectIndex;
  const notes: string[] = [];
  const pending = new PendingEdits(options);
  try {
    const containers = containersIn(files, config);
    const { selected, inheriting } = await selectContainers(containers, request, types, files.given.real);
    const edits = selected.flatMap((found) => editOf(found, assignments));
    const allowed = inheriting.map((found) => ({
      ...found,
      probes: applyEdits(found.container.spec.probes, editsFrom(assignments, found.container.spec.probes)),
    }));
    await editManifests(edits, pending);
    await editRendered(files, { ...options, edits, allowed }, pending);
    if (edits.length > 0 && pending.problems.length === 0) notes.push(...noteOnInheriting(inheriting));
  } catch (error) {
    // The workload may be in what could not be read.
    if (isProbedeckError(error, 'not-found')) notes.push(...[...gaps, ...unread].map(({ message }) => message));
    pending.refuse(error);
  }
  const { problems, patches } = pending;
  return { fixed: problems.length > 0 ? [] : await pending.finish(), skipped: [], problems, patches, notes };
}
