import type { Probe } from '../model/probe';

// Exec commands are read by their look, not parsed: every test here errs towards saying nothing.

const SHELL = /^((ba|da|a|z|k)?sh|pwsh|powershell|cmd)(\.exe)?$/;
const TRIVIAL_PROGRAMS = ['cat', 'test', '[', 'ls', 'stat', 'true', 'echo'];
/** A longer script is cut, so that nobody's text can make the audit slow. */
const LONGEST_SCRIPT = 4000;

function programOf(word: string): string {
  return word.slice(word.lastIndexOf('/') + 1);
}

export function usesShell({ exec }: Probe): boolean {
  return exec?.command?.some((word) => SHELL.test(programOf(word))) ?? false;
}

/** The script that a shell is given, or else the whole command. Empty for another handler. */
export function scriptOf({ exec }: Probe): string {
  const command = exec?.command ?? [];
  const flag = SHELL.test(programOf(command[0] ?? ''))
    ? command.findIndex((word) => /^-[a-z]{0,4}c[a-z]{0,4}$/.test(word))
    : -1;
  return (flag > 0 ? (command[flag + 1] ?? '') : command.join(' ')).slice(0, LONGEST_SCRIPT).trim();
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
