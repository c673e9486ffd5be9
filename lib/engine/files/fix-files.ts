import type { Config } from '../../config/config';
import { pickProbes } from '../../model/probe/probe';
import { changedTypes } from '../../model/probe/probe-edit';
import { FileSet } from '../../sources/files/file-set';
import { fixContainer, type Fixes, type Skipped } from './audit-fixes';
import { editManifests } from './edit-manifests';
import { containersIn, type ContainerEdit } from './file-containers';
import { fixHealthCheck } from './fix-health-checks';
import { PendingEdits, type EditedFile } from './pending-edits';

export interface EditOptions {
  paths: string[];
  namespaces: string[];
  exclude?: string[];
  values?: string[];
  write: boolean;
}

export interface FixReport {
  fixed: EditedFile[];
  /** What still lacks a fix that was asked for. */
  skipped: Skipped[];
  /** What could not be read or edited. */
  problems: string[];
  /** What was left out on purpose. */
  notes: string[];
}

/** Applies the fixes to every container and health check in the files. One that fails costs only itself. */
export async function fixFiles(options: EditOptions, fixes: Fixes, config: Config): Promise<FixReport> {
  const files = await FileSet.open(options.paths, options.namespaces, options.exclude, options.values);
  const { gaps, unread, notes } = files.objectIndex;
  const pending = new PendingEdits(options);
  const skipped: Skipped[] = [];

  const edits = containersIn(files, config).flatMap((found): ContainerEdit | [] => {
    const { probes, reasons } = fixContainer(found.container, fixes, config);
    skipped.push(...reasons.map((reason) => ({ subject: found.subject, reason })));
    const changed = changedTypes(found.container.spec.probes, probes);
    return changed.length > 0 ? { ...found, probes: pickProbes(probes, changed) } : [];
  });
  await editManifests(edits, pending);
  for (const check of fixes.rules.length > 0 ? files.checks.byUid.values() : [])
    skipped.push(...(await fixHealthCheck(check, { rules: fixes.rules, config }, pending)));

  return {
    fixed: await pending.finish(),
    skipped,
    problems: [...gaps.map(({ message }) => message), ...pending.problems],
    notes: [...unread, ...notes].map(({ message }) => message),
  };
}
