import { ProbedeckError } from '@/lib/model/api/errors';
import { countOf } from '@/lib/model/text/format';
import type { EditOptions, EditReport } from '@/lib/engine/files/edit-report';
import { EXIT_STATUS } from './exit-status';
import { toSourceOptions, type SourceFlags } from './source-flags';
import { printError, printLine } from './terminal';

// What `fix` and `set` have in common.

export interface EditFlags extends SourceFlags {
  write?: boolean;
  allowSideEffects?: boolean;
}

export function toEditOptions(command: string, flags: EditFlags): EditOptions {
  const { files: paths, kubeconfig, context, ...rest } = toSourceOptions(flags);
  const { write = false, allowSideEffects } = flags;
  if (paths.length > 0 && !kubeconfig && !context) return { ...rest, paths, write, allowSideEffects };
  const message = `${command} works only on files. Pass them with -f. For a cluster, use the dashboard.`;
  throw new ProbedeckError('bad-request', message);
}

/** Grouped by reason, because many containers usually share one. */
function printSkipped(skipped: EditReport['skipped']): void {
  for (const reason of new Set(skipped.map((each) => each.reason))) {
    const subjects = skipped.filter((each) => each.reason === reason).map(({ subject }) => subject);
    printError(`Skipped ${countOf(subjects.length, 'container')}. ${reason}`);
    for (const subject of subjects) printError(`  ${subject}`);
  }
}

export function printEdits({ fixed, skipped, problems, patches, notes }: EditReport, whenNone: string): void {
  // Set before printing, because a closed pipe ends the process.
  if (problems.length > 0) process.exitCode = EXIT_STATUS.error;
  for (const { file, probes, added, diff } of fixed) {
    if (diff) process.stdout.write(diff.text);
    else if (probes === 0) printLine(`Changed ${file}.`);
    else if (added === probes) printLine(`Added ${countOf(probes, 'probe')} to ${file}.`);
    else printLine(`Changed ${countOf(probes, 'probe')} in ${file}.`);
  }
  printSkipped(skipped);
  for (const note of notes) printError(note);
  for (const { file, diff } of fixed)
    if (diff?.whyNotApplicable)
      printError(`The diff of ${file} cannot be applied as it is: ${diff.whyNotApplicable}. Use --write.`);
  for (const problem of problems) printError(problem);
  for (const { subject, text } of patches)
    for (const line of [`# A post-render patch for ${subject}`, ...text.trimEnd().split('\n')]) printError(line);
  if (fixed.length === 0 && problems.length === 0) printError(whenNone);
}
