import { programOf } from '../text/shell';
import { LOGIN_FLAGS, ORACLE_CLIENTS, PASSWORD_FLAGS, PASSWORD_OPERANDS, WITHOUT_PASSWORD_FLAG } from './secret-flags';
import { isSecretHeader, SECRET_NAME } from './secret-names';
import { capturesOf, type TextRange } from './ranges';

/** The index of an argument, and the part of it that stands where a secret goes. */
export type ArgumentRange = readonly [argument: number, part: TextRange];

/** Takes the arguments of one command, and the index of the one to look at. */
type Rule = (words: readonly string[], at: number) => ArgumentRange[];

const FLAG = /^(?:--[a-z][a-z\d.-]*(?:=|$)|-[A-Za-z]$)/;
const USER_FLAG = /^(?:-[uU]|--?(?:user|username|login)(?:=|$))/;
/** What follows these is a host, a user or a database, even if it is named as a program is. */
const NAMING_FLAG = /^(?:-[hHuUd]|--(?:host|user|username))$/;

const whole = (source: string): RegExp => new RegExp(`^(?:${source})$`);

function restOf(words: readonly string[], at: number, start = 0): ArgumentRange[] {
  const length = words[at]?.length ?? 0;
  return start < length ? [[at, [start, length]]] : [];
}

/** A flag's value: the rest of its own argument, or else the next one. `startIn` says where its secret begins, if it has one. */
function valueOf(flag: RegExp, startIn: (value: string) => number | null = () => 0): Rule {
  return (words, at) => {
    const length = flag.exec(words[at] ?? '')?.[0].length;
    if (length === undefined) return [];
    const [index, from] = length < (words[at]?.length ?? 0) || words[at]?.endsWith('=') ? [at, length] : [at + 1, 0];
    const value = words[index]?.slice(from) ?? '';
    const start = index > at && FLAG.test(value) ? null : startIn(value);
    return start === null ? [] : restOf(words, index, from + start);
  };
}

function after(lead: RegExp): (value: string) => number | null {
  return (value) => lead.exec(value)?.[0].length ?? null;
}

function within(source: string, flags = ''): Rule {
  const pattern = new RegExp(source, `dg${flags}`);
  return (words, at) => capturesOf(pattern, words[at] ?? '').map((span) => [at, span]);
}

function inHeader(header: string): number | null {
  const [lead, name = ''] = /^([\w-]+):\s*/.exec(header) ?? [];
  return lead && isSecretHeader({ name, value: header.slice(lead.length) }) ? lead.length : null;
}

/** Also DB_PASSWORD_ROOT, unless the last word says that the secret is elsewhere, or is no secret. */
const NAME = String.raw`[\w.-]{0,80}?(?:${SECRET_NAME}|(?:password|secret|token)_(?!\w{0,40}(?:file|path|dir|name|url|env|ttl|length))\w{1,40})`;

const FOR_ANY_PROGRAM: Rule[] = [
  valueOf(new RegExp(`^(?!--no-)-${NAME}(?:[=:]|$)`, 'i')),
  within(`^(?:--?[\\w-]{1,40}=|/)?${NAME}(?:=|: ?(?!//))(?<!^\\w+: (?=[a-z]+ ))([^]+)`, 'i'),
  // A name with an empty password is a key.
  valueOf(/^(?:-u|--(?:[a-z]{1,10}-)?(?:user|username|login)(?:=|$))=?/, after(/^(?=[^:]+:$)|^[^:]*:(?!\/\/)/)),
  valueOf(/^(?:-[fsSkL]{0,6}H|--?(?:[a-z]{1,10}-)?header(?:=|$))/, inHeader),
  within(String.raw`^(?:[\w.-]{1,40}=)?[\w+:]{1,40}(?<!https?)://[^\s/:[]{0,256}:([^]+)@`),
  // A login with no scheme, unless it is an image with its tag and digest.
  within(String.raw`^(?:--?[\w-]{1,40}=)?\w[\w.-]{0,64}:(?![ /])([^]+)@(?!sha256:)`),
  // Redis and its like, spoken to through a socket.
  within(String.raw`(?:^|\n|\\n)auth\\r\\n([^]+)`, 'i'),
  within(String.raw`(?:^|\n|\\n)(?:auth|pass|a\d{0,4} login \S{1,80}) (?!failed|error|ok\b)((?:(?!\\r\\n).)+)`, 'i'),
  within(String.raw`(?:^|\s)conn(?:ect)? \w{1,64}/([^\n]+)`, 'i'),
];

const FOR_PROGRAMS: [programs: RegExp, rule: Rule][] = [
  ...PASSWORD_FLAGS.map(({ programs, flags }): [RegExp, Rule] => [
    whole(programs),
    valueOf(new RegExp(`^(?:${flags})`)),
  ]),
  ...LOGIN_FLAGS.map(({ programs, flags, separators }): [RegExp, Rule] => [
    whole(programs),
    valueOf(new RegExp(`^(?:${flags})(?![a-z]*-[a-z]+$)=?`), after(new RegExp(`^[^${separators}]*[${separators}]`))),
  ]),
  ...PASSWORD_OPERANDS.map(({ programs, words: leads, skip }): [RegExp, Rule] => {
    const lead = whole(leads);
    // Two, since a user's name or an option may come first.
    const rule: Rule = (words, at) =>
      lead.test(words[at] ?? '') ? [1, 2].flatMap((step) => restOf(words, at + skip + step)) : [];
    return [whole(programs), rule];
  }),
  [whole(ORACLE_CLIENTS), within(String.raw`^(?:\w{1,10}=)?[\w$#"()]{1,64}/([^]+(?=@)|[^]+)`)],
];

const NO_PASSWORD_FLAG = whole(WITHOUT_PASSWORD_FLAG);
const PORT_OR_PATH = /^(?:\d{1,5}$|\.{0,2}\/)/;
const unlessPortOrPath = (value: string): number | null => (PORT_OR_PATH.test(value) ? null : 0);
/** For a program that is not known. Beside a user's name, even a plain word is taken for the password. */
const GUESS = valueOf(/^-[pP](?:=|$)/, (value) => (PORT_OR_PATH.test(value) || /^[a-z-]*$/.test(value) ? null : 0));
const GUESS_BESIDE_USER = valueOf(/^-[pP](?!(?:w|wd|ass|assword|ort|ath|laintext|roto|rotocol)\b)=?/, unlessPortOrPath);
/** For a program whose name is in a variable, and so may be any of the known ones. */
const GUESS_ANY = valueOf(/^(?:\w{1,80}=)?-[apP]/, unlessPortOrPath);

/** A program's name in a variable, or its arguments put by in one, or with `set --`. */
const PROGRAM_UNKNOWN = /^(?:\$|(?:\w{1,80}=)?-|set$)/;

/** A program counts from wherever it is named, so that `timeout`, `env` and any other wrapper need no rule. */
export function secretRangesIn(words: readonly string[]): ArgumentRange[] {
  const rules = new Set(FOR_ANY_PROGRAM);
  if (PROGRAM_UNKNOWN.test(words[0] ?? '')) rules.add(GUESS_ANY);
  let guess: Rule | null = words.some((word) => USER_FLAG.test(word)) ? GUESS_BESIDE_USER : GUESS;
  return words.flatMap((word, at) => {
    const places = [...rules, ...(guess ? [guess] : [])].flatMap((rule) => rule(words, at));
    if (word.startsWith('-') || NAMING_FLAG.test(words[at - 1] ?? '')) return places;
    const program = programOf(word);
    if (NO_PASSWORD_FLAG.test(program)) guess = null;
    for (const [programs, rule] of FOR_PROGRAMS) if (programs.test(program)) rules.add(rule);
    return places;
  });
}
