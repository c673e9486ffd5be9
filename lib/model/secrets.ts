import type { HttpHeader } from './probe';

// Finding secrets in free text is best effort. Every repeat is bounded, since the text can be anyone's.
// A tab stands between a command's arguments: it may follow a flag, and it ends a header.

const SENSITIVE = String.raw`pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|auth|key|signature|sig|session(?:[-_]?id)?|dsn`;
/** A name that ends in a sensitive word: DB_PASSWORD and apiKey do, TOKEN_FILE does not. */
const NAME = String.raw`(?:${SENSITIVE})`;
/** The rest of a shell's `${NAME:-}`, `${NAME:?}` or `${NAME:-$OTHER}`, which holds no value. */
const EXPANSION = String.raw`:[-=?+][}$]`;
const VALUE = String.raw`(?:"(?<double>[^"\n]{1,4096})"|'(?<single>[^'\n]{1,4096})'|\\?["']?(?<bare>[^\s"'&;\\]{1,4096}))`;
/** From the quote that ends one item of a list in code up to the quote that begins the next, unless that is a flag. */
const NEXT_ITEM = String.raw`["'][ \t]{0,4},\s{0,80}(?=["'](?!-))`;

/** A flag that carries a password for these programs alone. */
function flagOf(programs: string, flag: string): string {
  return String.raw`\b(?:${programs})\b[^\n|;&]{0,300}?[\s"']${flag}(?!["'][ \t]{0,4}[,\]])${VALUE}`;
}

const PATTERNS: RegExp[] = [
  ...[
    String.raw`(?:authorization|cookie)\\?["']?[ \t]{0,4}[:=][ \t]{0,4}\\?["']?(?<bare>[^"'\t\n\\]{1,4096})`,
    String.raw`\bbearer[ \t](?<bare>[\w.~+/=-]{8,4096})`,
    String.raw`${NAME}(?!${EXPANSION})\\?["']?[ \t]{0,4}[=:][ \t]{0,4}${VALUE}`,
    String.raw`(?<![\w-])--?[\w-]{0,40}${NAME}(?:[ \t]{1,4}(?!-)|${NEXT_ITEM})${VALUE}`,
    String.raw`://[^\s/:@]{0,256}:(?<bare>[^\s/]{1,256})@`,
  ].map((source) => new RegExp(source, 'dgi')),
  ...[
    flagOf(String.raw`mysql\w*|mariadb[\w-]*`, '-p'),
    flagOf(String.raw`mongo\w*|cqlsh|sshpass`, `-p(?:${NEXT_ITEM}|[ \t])?`),
    flagOf('sqlcmd|mosquitto_[ps]ub', `-P(?:${NEXT_ITEM}|[ \t])?`),
    flagOf(String.raw`(?:redis|valkey|keydb)-cli`, `-a(?:${NEXT_ITEM}|[ \t])`),
    flagOf('ldapsearch|ldapwhoami', `-w(?:${NEXT_ITEM}|[ \t])?`),
    String.raw`[\s"'](?:-u|--user)(?:${NEXT_ITEM}|[ \t=])?["']?[^\s:"']{1,256}:${VALUE}`,
    String.raw`\b(?<bare>eyJ(?:\w|-(?!eyJ)){8,4096}\.[\w-]{8,8192}\.[\w-]{0,4096}|AKIA[A-Z0-9]{16}|(?:gh[pousr]_|xox[abps]-|sk_live_)[\w-]{10,256})`,
  ].map((source) => new RegExp(source, 'dg')),
];

/** A variable's name, or a switch, gives nothing away, and hiding it would make a probe hard to read. */
const HARMLESS_VALUE = /^((bearer |basic )?\$(\{?[A-Za-z_]\w*(:?-)?\}?|\(.*)|true|false|yes|no|none|null)$/i;

/** Striking every "1" or "on" from a log would hide nothing and ruin the log. */
const SHORTEST_KNOWN_SECRET = 4;

export type Span = readonly [start: number, end: number];

/** Where the secrets in a text are, the known ones included: in order, and not overlapping. */
export function findSecrets(text: string, known: readonly string[] = []): Span[] {
  const found: Span[] = [];
  for (const secret of known.filter(({ length }) => length >= SHORTEST_KNOWN_SECRET)) {
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length)) {
      found.push([at, at + secret.length]);
    }
  }
  for (const pattern of PATTERNS) {
    // Not matchAll, whose copy of the pattern costs more than a search of most texts.
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const groups = match.indices?.groups;
      const span = groups?.double ?? groups?.single ?? groups?.bare;
      if (span && !HARMLESS_VALUE.test(text.slice(...span))) found.push(span);
    }
  }
  const merged: Span[] = [];
  for (const span of found.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && span[0] <= last[1]) merged[merged.length - 1] = [last[0], Math.max(last[1], span[1])];
    else merged.push(span);
  }
  return merged;
}

const SENSITIVE_NAME = new RegExp(`${SENSITIVE}|cookie|jwt`, 'i');
const PLAIN_HEADERS = /^(host|accept(-\w+)?|user-agent|content-type|connection|cache-control|x-forwarded-\w+)$/i;

/** A header is taken for a secret unless its name is known, or its value is a mere word. */
export function isSecretHeader({ name, value }: HttpHeader): boolean {
  if (value === '' || PLAIN_HEADERS.test(name)) return false;
  return SENSITIVE_NAME.test(name) || !/^([A-Za-z][a-z-]{0,15}|\d{1,4})$/.test(value);
}

export function isSecretVariable(name: string, value: string): boolean {
  return !HARMLESS_VALUE.test(value) && (SENSITIVE_NAME.test(name) || findSecrets(value).length > 0);
}
