import type { Config } from '../../config/config';
import { FileSet } from '../../sources/files/file-set';
import { fixContainer, type Fixes, type Skipped } from './audit-fixes';
import { editManifests } from './edit-manifests';
import { editRendered } from './edit-rendered';
import type { EditOptions, EditReport } from './edit-report';
import { containersIn } from './file-containers';
import { fixHealthCheck } from './fix-health-checks';
import { PendingEdits } from './pending-edits';

/** Applies the fixes to every container and health check in the files. One that fails costs only itself. */
export async function fixFiles(options: EditOptions, fixes: Fixes, config: Config): Promise<EditReport> {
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
