import { sameHandler, type Probe, type ProbeType } from '../../../model/probe/probe';
import { consequenceOfErrors, findFaulty, nameFaulty, quoteCall } from '../../calls';
import { isCommandLine } from '../../commands';
import { failuresSeen } from '../../evidence';
import { specsAsRun } from '../../pod';
import type { Rule, RuleInput } from '../../rule';

/** Failures stay on record for a while after they are fixed, so they count only with trouble. */
function lacksProgram({ container, observed }: RuleInput, probe: Probe, type: ProbeType): boolean {
  if (!probe.exec || !observed.trouble || !failuresSeen(observed, [type], ['exec-missing'])) return false;
  return specsAsRun(container).some(({ probes }) => sameHandler(probes[type] ?? {}, probe));
}

export const execCannotRun: Rule = {
  id: 'exec-cannot-run',
  title: 'Exec probe command cannot run',
  severity: 'critical',
  description:
    'An exec probe has no shell, so a whole command line in the first item is treated as a program name. On a cluster, the rule also reports a command that the runtime could not find.',
  advice: 'Put each argument in a separate item, or run the command through `sh -c` if the image has a shell.',
  hazards: [16],
  check(subject) {
    const { probes, observed } = subject;
    const line = findFaulty(probes, isCommandLine);
    const faulty = line ?? findFaulty(probes, (probe, type) => lacksProgram(subject, probe, type));
    if (!faulty) return null;
    const why = line ? 'has a whole command line as its program name' : 'needs a program that is not in the image';
    const consequence = line ? consequenceOfErrors(faulty.types) : 'it can never pass';
    return {
      probe: faulty.type,
      message: `${nameFaulty(faulty)} ${why} (${quoteCall(faulty.probe)}), so ${consequence}.`,
      evidence: failuresSeen(observed, faulty.types, ['exec-missing', 'runtime-error']),
    };
  },
};
