import { programOf } from '../text/shell';
import { secretRangesIn } from './argument-secrets';
import { findSecrets } from './secrets';
import { splitScript, type ShellWord } from './shell-words';
import { matchesOf, mergeRanges, type TextRange } from './ranges';

export interface CommandSecrets {
  /** For each argument, where its secrets are written: in order, and not overlapping. */
  spans: TextRange[][];
  /** The secrets as their programs get them, without a shell's quotes. */
  values: string[];
}

/** A script within a script is read again, so this bounds the work. Deeper ones are searched as text. */
const MAX_SCRIPT_DEPTH = 4;
const SHELL = /^(?:(?:ba|da|a|z|k)?sh|su|runuser)$/;
/** What Kubernetes, a shell or a template fills in, or a switch. A shell's expansions all read `$(name)` by now. */
const NO_SECRET =
  /^(?:(?:bearer |basic |token )?(?:\$\([^()\s]+\)|\$\{[\w.]+\}|\{\{[^{}]*\}\})+|true|false|yes|no|none|null)$/i;
/** Nothing expands it outside a shell, but it was meant as a variable, and the audit says so. */
const UNEXPANDED = /^(?:bearer |basic )?\$[A-Z_]\w*$/i;
/** A script with one of these hands a password over through a pipe or a file. */
const READS_PASSWORD =
  /pass(?:word)?-stdin|stdin-?pass|--askpass|\bkinit\b|\bsudo -S|pgpass|netrc|pass(?:word)?-?file[ =]\/dev\//;
const PRINTS = /^(?:echo|printf|<<<)$/;
/** A shell ends the word here, but the author may have meant it as more of the password. */
const RUNS_ON = /(?:[;&|<>]{1,2}[^\s;&|<>()/][^\s;&|<>]{0,256}){1,16}/y;

interface Word {
  value: string;
  /** Records that a part of the value is secret. */
  hide(part: TextRange): void;
}

interface Search {
  values: Set<string>;
  /** The variables that stand where a secret goes. */
  variables: Set<string>;
  /** Every word, for the assignments to those. */
  words: Word[];
  /** What follows a script or the name of a function, which reads it as $1 and so on. */
  parameters: Word[];
}

function hideText(word: Word): void {
  for (const span of findSecrets(word.value)) word.hide(span);
}

function inScript(script: Word, { value, locate }: ShellWord, search: Search): Word {
  return {
    value,
    hide(part) {
      search.values.add(value.slice(...part));
      const [start, end] = locate(part);
      RUNS_ON.lastIndex = end;
      const more = part[1] === value.length ? RUNS_ON.exec(script.value)?.[0].length : 0;
      if (end > start) script.hide([start, end + (more ?? 0)]);
    },
  };
}

function searchScript(script: Word, depth: number, search: Search): void {
  if (depth > MAX_SCRIPT_DEPTH) return hideText(script);
  const { commands, functions, isWhole } = splitScript(script.value);
  if (!isWhole) hideText(script);
  const readsPassword = READS_PASSWORD.test(script.value);
  for (const command of commands) {
    const words = command.map((word) => inScript(script, word, search));
    searchCommand(words, depth, search);
    if (functions.has(words[0]?.value ?? '')) for (const word of words.slice(1)) search.parameters.push(word);
    if (!readsPassword || !PRINTS.test(words[0]?.value ?? '')) continue;
    for (const word of words.slice(1)) if (!/^(?:-[ne]+|%s(?:\\n)?)$/.test(word.value)) hideValue(word, 0, search);
  }
}

function hideValue(word: Word, start: number, search: Search, end = word.value.length): void {
  const value = word.value.slice(start, end);
  if (value && !NO_SECRET.test(value)) return word.hide([start, end]);
  for (const [, name = ''] of matchesOf(/\$\(([\w@*]+)\)/g, value)) search.variables.add(name);
}

/** The index of the argument that a shell runs, or -1. */
function scriptIn(values: string[]): number {
  const shell = values.findIndex((value) => SHELL.test(programOf(value)));
  const flag = values.findIndex((value, at) => at > shell && /^-[a-z]{0,8}c[a-z]{0,8}$/.test(value));
  if (shell < 0 || flag < 0) return -1;
  return values.findIndex(
    (value, at) => at > flag && !/^[-+]/.test(value) && !/^[-+][a-z]*o$/.test(values[at - 1] ?? ''),
  );
}

function searchCommand(words: Word[], depth: number, search: Search): void {
  const values = words.map(({ value }) => value);
  const script = scriptIn(values);
  const places = secretRangesIn(values.map((value, at) => (at === script && /\s/.test(value) ? '' : value)));
  for (const [at, [start, end]] of places) {
    const word = words[at];
    if (word && (depth > 0 || !UNEXPANDED.test(word.value.slice(start, end)))) hideValue(word, start, search, end);
  }
  // A format that has a place for a secret takes it from the arguments after it.
  if (values[0] === 'printf' && (places.some(([at]) => at === 1) || findSecrets(values[1] ?? '').length > 0)) {
    for (const word of words.slice(2)) hideValue(word, 0, search);
  }
  for (const [at, word] of words.entries()) {
    if (at !== script) {
      search.words.push(word);
      hideText(word);
    }
    if (script >= 0 && at > script) search.parameters.push(word);
    // Any argument of several words may be run by something: eval, ssh, or a shell that goes by another name.
    if (at === script || /\s/.test(word.value)) searchScript(word, depth + 1, search);
  }
}

function searchArguments(command: readonly string[]): CommandSecrets {
  const search: Search = { values: new Set(), variables: new Set(), words: [], parameters: [] };
  const found = command.map((value) => ({ value, spans: [] as TextRange[] }));
  const words = found.map(({ value, spans }): Word => ({ value, hide: (part) => void spans.push(part) }));
  searchCommand(words, 0, search);
  // Backwards, so that a value is followed through `a=secret; b=$a`.
  for (const word of search.words.toReversed()) {
    const name = /^(\w+)=/.exec(word.value)?.[1];
    if (name && search.variables.has(name)) hideValue(word, name.length + 1, search);
  }
  if ([...search.variables].some((name) => /^[\d@*]$/.test(name))) {
    for (const word of search.parameters) if (!/^(?:--|_|(?:ba)?sh)$/.test(word.value)) hideValue(word, 0, search);
  }
  return { spans: found.map(({ spans }) => mergeRanges(spans)), values: [...search.values] };
}

/** The audit, triage and every reply ask about the same command. */
const searched = new WeakMap<readonly string[], CommandSecrets>();

/** A secret runs to the end of its argument, unless the form of the argument says where it ends. */
export function findCommandSecrets(command: readonly string[]): CommandSecrets {
  const secrets = searched.get(command) ?? searchArguments(command);
  searched.set(command, secrets);
  return secrets;
}
