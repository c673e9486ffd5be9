import type { Config } from '../../config/config';
import { FileSet } from '../../sources/files/file-set';
import { fixContainer, type Fixes, type Skipped } from './audit-fixes';
import { editManifests } from './edit-manifests';
import { editRendered } from './edit-rendered';
import { containersIn } from './file-containers';
import { fixHealthCheck } from './fix-health-checks';
import { PendingEdits, type EditedFile } from './pending-edits';

export interface EditOptions {
  paths: string[];
  namespaces: string[];
  exclude?: string[];
  values?: string[];
  write: boolean;
  /** Make an edit that changes more than was asked, where no narrower one is found. */
  allowSideEffects?: boolean;
}

export interface FixReport {
  fixed: EditedFile[];
  /** What still lacks a fix that was asked for. */
  skipped: Skipped[];
  /** What could not be read or edited. */
  problems: string[];
  patches: PendingEdits['patches'];
  /** What was left out on purpose. */
  notes: string[];
}

/** Applies the fixes to every container and health check in the files. One that fails costs only itself. */
export async function fixFiles(options: EditOptions, fixes: Fixes, config: Config): Promise<FixReport> {
  const files = await FileSet.open(options.paths, options.namespaces, options.exclude, options.values);
  const { gaps, unread, notes } = files.objectIndex;
  const pending = new PendingEdits(options);
  const skipped: Skipped[] = [];

  const edits = containersIn(files, config).flatMap((found) => {
    const { changes, reasons } = fixContainer(found.container, fixes, config);
    skipped.push(...reasons.map((reason) => ({ subject: found.subject, reason })));
    return changes.map((probes) => ({ ...found, probes }));
  });
  await editManifests(edits, pending);
  await editRendered(files, { ...options, edits }, pending);
  for (const check of fixes.rules.length > 0 ? files.checks.byUid.values() : [])
    skipped.push(...(await fixHealthCheck(check, { rules: fixes.rules, config }, pending)));

  return {
    fixed: await pending.finish(),
    skipped,
    problems: [...gaps.map(({ message }) => message), ...new Set(pending.problems)],
    patches: pending.patches,
    notes: [...unread, ...notes].map(({ message }) => message),
  };
}
