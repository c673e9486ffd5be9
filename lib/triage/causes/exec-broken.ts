import type { CauseRule, Fault } from '../evidence';
import { adoptKnownGood } from '../remedies/repoint';

/** The shell ran, and the program that it was to run is missing. */
const SHELL_COMPLAINT = /\b(?:ba|a|da)?sh: (?:(?:line )?\d+: )?[^\s:]+: (?:command )?not found/;

function isBroken({ kind, latest }: Fault): boolean {
  return kind === 'exec-missing' || (kind === 'exec-failed' && SHELL_COMPLAINT.test(latest.message));
}

export const execBroken: CauseRule = (evidence) => {
  const fault = evidence.faults.find(isBroken);
  if (!fault) return null;
  const unsplit = /\s/.test(fault.settings.exec?.command?.[0] ?? '');
  const remedy = adoptKnownGood(evidence, fault);
  const otherwise = remedy ? '' : ', or test an HTTP path to use in its place';
  return {
    cause: 'exec-broken',
    confidence: fault.kind === 'exec-missing' ? 'confirmed' : 'likely',
    summary: `The ${fault.probe} probe's command is not in the image${fault.trouble === 'unchecked' ? ', so the app is never checked' : ''}.`,
    because: unsplit ? ['The whole command line is one word, and is taken for the name of a file.'] : [],
    advice: unsplit
      ? 'Split the command into arguments, or run it with sh -c.'
      : `Ship the program in the image${otherwise}.`,
    remedy,
  };
};
