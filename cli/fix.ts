import { ProbedeckError } from '@/lib/model/api/errors';
import { countOf } from '@/lib/model/text/format';
import { loadConfig } from '@/lib/config/config';
import { fixFiles, type FixReport } from '@/lib/engine/files/fix-files';
import { EXIT_STATUS } from './exit-status';
import { toSourceOptions, type SourceFlags } from './source-flags';
import { printError, printLine } from './terminal';

export interface FixFlags extends SourceFlags {
  write?: boolean;
}

/** Grouped by reason, because many containers usually share one. */
function printSkipped(skipped: FixReport['skipped']): void {
  for (const reason of new Set(skipped.map((each) => each.reason))) {
    const subjects = skipped.filter((each) => each.reason === reason).map(({ subject }) => subject);
    printError(`Skipped ${countOf(subjects.length, 'container')}. ${reason}`);
    for (const subject of subjects) printError(`  ${subject}`);
  }
}

export async function fix(flags: FixFlags): Promise<void> {
  const { files: paths, namespaces, kubeconfig, context } = toSourceOptions(flags);
  if (paths.length === 0 || kubeconfig || context)
    throw new ProbedeckError(
      'bad-request',
      'fix works only on files. Pass them with -f. For a cluster, use the dashboard.',
    );
  const { fixed, skipped, problems, notes } = await fixFiles(
    { paths, namespaces, write: flags.write ?? false },
    await loadConfig(flags.config),
  );
  // Set before printing, because a closed pipe ends the process.
  if (problems.length > 0) process.exitCode = EXIT_STATUS.error;
  for (const { file, probes, diff } of fixed) {
    if (diff) process.stdout.write(diff.text);
    else printLine(`Added ${countOf(probes, 'probe')} to ${file}.`);
  }
  printSkipped(skipped);
  for (const note of notes) printError(note);
  for (const { file, diff } of fixed)
    if (diff?.whyNotApplicable)
      printError(`The diff of ${file} cannot be applied as it is: ${diff.whyNotApplicable}. Use --write.`);
  for (const problem of problems) printError(problem);
  if (fixed.length === 0 && problems.length === 0) printError('There are no probes to add.');
}
