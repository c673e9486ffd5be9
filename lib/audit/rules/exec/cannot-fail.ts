import type { Probe } from '../../../model/probe/probe';
import { findFaulty, nameFaulty } from '../../calls';
import { programsIn, scriptOf, usesShell } from '../../commands';
import type { Rule } from '../../rule';

const ALWAYS_PASSING = ['true', ':', 'echo'];
const FORCED_ENDING = /(\|\||[;\n])\s{0,40}(true|:|exit 0);?$/;
/** Another way out than through the last command. */
const EARLY_EXIT = /\b(exit|return) [^0]|\bexit\s{0,4}(;|\n|\})|\bset -\w{0,8}e|errexit|\bexec /;
const CURL_FAILS = /\s(-[a-zA-Z]{0,12}f|--fail)/;

function exitsOnError({ exec }: Probe): boolean {
  return exec?.command?.some((word) => /^-[a-z]{0,4}e[a-z]{0,4}$/.test(word)) ?? false;
}

export function whyCannotFail(probe: Probe): string | null {
  if (!probe.exec) return null;
  const script = scriptOf(probe);
  const programs = programsIn(probe);
  const [only] = programs.length === 1 ? programs : [];
  // A redirection can fail, and may be the whole test.
  if (script === 'exit 0' || (only && ALWAYS_PASSING.includes(only) && !/[<>$]/.test(script))) {
    return 'runs a command that always succeeds, so it passes even when the app is broken';
  }
  const ending = usesShell(probe) && !EARLY_EXIT.test(script) ? FORCED_ENDING.exec(script) : null;
  if (ending && (!exitsOnError(probe) || (ending[1] === '||' && !/[;\n]/.test(script)))) {
    return `ends in "${ending[2]}", so it passes even when its check fails`;
  }
  const lenientCurl = only === 'curl' && /\bhttps?:|localhost|127\.0\.0\.1/.test(script) && !CURL_FAILS.test(script);
  return lenientCurl ? 'runs curl without --fail, so it passes on HTTP 500 or 503' : null;
}

export const cannotFail: Rule = {
  id: 'cannot-fail',
  title: 'Probe cannot fail',
  severity: 'warning',
  description:
    'The command always succeeds (such as `true`), forces its exit code to 0, or is a `curl` that treats every HTTP status as success.',
  advice:
    'Make the command fail when the app does, or remove the probe. Test the new command first, because this probe has never been able to fail.',
  hazards: [18],
  check({ probes }) {
    const faulty = findFaulty(probes, whyCannotFail);
    return faulty && { probe: faulty.type, message: `${nameFaulty(faulty)} ${faulty.found}.` };
  },
};
