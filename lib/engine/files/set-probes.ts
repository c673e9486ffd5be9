import { checkedEdits } from '../../changes/actions/probes/draft';
import type { Config } from '../../config/config';
import { ProbedeckError } from '../../model/api/errors';
import { pickProbes } from '../../model/probe/probe';
import { changedTypes } from '../../model/probe/probe-edit';
import { FileSet } from '../../sources/files/file-set';
import { editsFrom, parseAssignment, type Assignment } from './assignments';
import { editManifests } from './edit-manifests';
import { containersIn, type ContainerEdit, type FileContainer } from './file-containers';
import type { EditOptions, FixReport } from './fix-files';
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

/** Sets fields of one container's probes. Nothing is changed unless all of it can be. */
export async function setProbes(options: EditOptions, request: SetRequest, config: Config): Promise<FixReport> {
  const assignments = request.assignments.map(parseAssignment);
  const types = assignments.map(({ type }) => type);
  const files = await FileSet.open(options.paths, options.namespaces, options.exclude, options.values);
  const { gaps, unread } = files.objectIndex;
  const notes = [...gaps, ...unread].map(({ message }) => message);
  const pending = new PendingEdits(options);
  try {
    const selected = selectContainers(containersIn(files, config), request, types);
    await editManifests(
      selected.flatMap((found) => editOf(found, assignments)),
      pending,
    );
  } catch (error) {
    pending.refuse(error);
  }
  const { problems } = pending;
  return { fixed: problems.length > 0 ? [] : await pending.finish(), skipped: [], problems, notes };
}
