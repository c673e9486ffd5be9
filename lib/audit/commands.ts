import type { Probe } from '../model/probe/probe';
import { programOf } from '../model/text/shell';

// Exec commands are read by their look, not parsed: every test here errs towards saying nothing.

const SHELL = /^((ba|da|a|z|k)?sh|pwsh|powershell|cmd)$/;
const TRIVIAL_PROGRAMS = ['cat', 'test', '[', 'ls', 'stat', 'true', 'echo'];
/** A longer script is cut, so that nobody's text can make the audit slow. */
const MAX_SCRIPT_LENGTH = 4000;

/** Quoted and escaped text is matched too, so that a `#` in it begins no comment. */
const QUOTED_OR_COMMENT = /'[^']*'?|"(?:[^"\\]|\\[^])*"?|\\[^]|(?<![^\s;&|])#.*/g;
const MAX_LENGTH_WITH_COMMENTS = 64_000;

function withoutComments(script: string): string {
  return script
    .slice(0, MAX_LENGTH_WITH_COMMENTS)
    .replace(QUOTED_OR_COMMENT, (found) => (found.startsWith('#') ? '' : found));
}

export function usesShell({ exec }: Probe): boolean {
  return exec?.command?.some((word) => SHELL.test(programOf(word))) ?? false;
}

/** The script that a shell is given, or else the whole command, less a script's comments. Empty for another handler. */
export function scriptOf({ exec }: Probe): string {
  const command = exec?.command ?? [];
  const shell = command.findIndex((word) => SHELL.test(programOf(word)));
  const flag = shell < 0 ? -1 : command.findIndex((word, at) => at > shell && /^-[a-z]{0,4}c[a-z]{0,4}$/.test(word));
  const words = command.map((word, at) => (flag > 0 && at === flag + 1 ? withoutComments(word) : word));
  return (shell === 0 && flag > 0 ? (words[flag + 1] ?? '') : words.join(' ')).slice(0, MAX_SCRIPT_LENGTH).trim();
}

/** The first word of each of its commands, past variables and wrappers such as `timeout 5`. */
export function programsIn(probe: Probe): string[] {
  const isPrefix = (word: string): boolean => /^(exec|env|timeout|if|then|else|!|\d.*|-.*|\w+=.*|)$/.test(word);
  return scriptOf(probe)
    .split(/[;|\n(`]|&&/)
    .flatMap(
      (command) =>
        command
          .split(/\s/)
          .map(programOf)
          .find((word) => !isPrefix(word)) ?? [],
    );
}

/** It takes no time, and asks nothing of the app. */
export function isTrivial(probe: Probe): boolean {
  return programsIn(probe).every((program) => TRIVIAL_PROGRAMS.includes(program));
}

/** A whole command line stands where the program's name belongs. A Windows path may really hold a space. */
export function isCommandLine({ exec }: Probe): boolean {
  const program = exec?.command?.[0] ?? '';
  return /[\s|]/.test(program) && !/^[A-Za-z]:[\\/]|\$\{|\{\{/.test(program);
}
