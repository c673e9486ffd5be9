import { MASKED } from './placeholder';
import { LOGIN_FLAGS, PASSWORD_FLAGS } from './secret-flags';
import { hasSensitiveWord, PASSWORD_NAME, SECRET_NAME, TOKEN_NAME } from './secret-names';
import { capturesOf, matchesOf, mergeRanges, replaceRanges, type TextRange } from './ranges';

// Secrets in free text: a lead says where one begins, and it runs on until something plainly ends it.
// Every repeat is bounded, since the text can be anyone's.

/** The quote that closes the string which holds the secret. */
const OUTER_QUOTE = String.raw`(?<!\\)\\?["'](?:[\]})]{0,4}(?:\r?\n|$)|[,:] ?\\?["']|: |[\]}], ?["{])`;
const LINE_END = String.raw`\r?\n|\\r\\n|${OUTER_QUOTE}`;
const NEXT_FIELD = String.raw`[,;]? (?:[a-z_][\w.-]{0,40}=|--?[a-z]{1,40}(?![^\s=-]))|, [a-z_]\w{0,40}: |: [a-z]{1,20} `;
const NEXT_PARAMETER = String.raw`&[a-z_][\w.-]{0,40}=`;
const AFTER_QUOTE = String.raw`(?=["']?(?:[\s,)\]}]|[;:&|]{1,2}(?:\s|$)|/?>|\\[rn]|${NEXT_PARAMETER}|$))`;

const ENDS = {
  line: LINE_END,
  password: `${LINE_END}|${NEXT_FIELD}`,
  parameter: `${LINE_END}|${NEXT_FIELD}|${NEXT_PARAMETER}| HTTP/`,
  // A token has no spaces, so plain words after it are the sentence going on.
  token: String.raw`${LINE_END}|${NEXT_FIELD}|${NEXT_PARAMETER}|(?<!\\)\s(?=[A-Za-z][a-z]{0,20}(?![^\s,.:"'])|HTTP/|[^\w]|\d?>|$)`,
  '"': String.raw`(?<!\\)"${AFTER_QUOTE}|\r?\n`,
  "'": String.raw`(?<!\\)'${AFTER_QUOTE}|\r?\n`,
  '\\"': String.raw`(?<!\\)\\"${AFTER_QUOTE}|\r?\n`,
};
type End = keyof typeof ENDS;
const END_PATTERNS = Object.fromEntries(Object.entries(ENDS).map(([end, source]) => [end, new RegExp(source, 'g')]));

/** How an error goes on that only mentions a secret: "failed to fetch token: unexpected status". */
const ERROR = String.raw`(?!: (?:unbound variable|parameter (?:null|not)|no such|not (?:set|found)|permission denied|(?:failed|unable) to|(?:unexpected|invalid|cannot) [a-z]{2,20})(?![^\s:,.]))`;
/** A token has no spaces, so more words can be told from one. */
const SENTENCE = String.raw`(?!: (?:no|not|could|error|missing|access|context|connection|dial|read|open|lookup|the|unknown|authentication|token|signature|secrets?|rpc|x509:|tls:|oauth2:|get|post) [a-z"])`;
/** Not the rest of a shell's `${NAME:-}` or `${NAME:?}`, a comparison, or a scope such as `auth::login`. */
const IS = String.raw`(?!:[-=?+][}$]|::| == )${ERROR}\\?["']?[ \t]{0,4}(?:=> |[=:])[ \t]{0,4}`;
/** From the quote that ends one item of a list in code up to the quote that begins the next, unless that is a flag. */
const NEXT_ITEM = String.raw`["'][ \t]{0,4},\s{0,80}(?=["'](?!-))`;
const GAP = String.raw`(?:[ \t]|\\\n){1,40}`;
const TO_VALUE = `(?:${NEXT_ITEM}|${GAP}(?![- \t]|\\\\\n)|=|(?![\\s=]|["'][ \t]{0,4}[,\\]]))`;

function flagOf({ programs, flags }: { programs: string; flags: string }): string {
  return String.raw`\b(?:${programs})(?=[\s"'])(?:[^\n|;&\\]|\\[^]){0,300}?[\s"'](?:${flags})${TO_VALUE}`;
}

const LEADS: [lead: RegExp, end: End][] = [
  [new RegExp(`(?:authorization|cookie)${IS}`, 'gi'), 'line'],
  [new RegExp(String.raw`${PASSWORD_NAME}(?<![?&][\w.-]{1,60})${IS}`, 'gi'), 'password'],
  [new RegExp(String.raw`[?&][\w.-]{0,60}?${PASSWORD_NAME}${IS}`, 'gi'), 'parameter'],
  [new RegExp(TOKEN_NAME + SENTENCE + IS, 'gi'), 'token'],
  [
    new RegExp(String.raw`(?<![\w-])(?!--no-)--?[\w-]{0,40}${SECRET_NAME}(?:${NEXT_ITEM}|${GAP}(?![- \t]|\\\n))`, 'gi'),
    'token',
  ],
  [/\b(?:identified (?:with \w{1,40} )?by|password) (?=['"])|\.auth\((?:[^,()\n]{1,80}, ?)?(?=['"])/gi, 'token'],
  [/(?:\bauth=|\b(?:HTTP)?(?:Basic|Digest)Auth)\([^,()\n]{1,80}, ?(?=['"])/g, 'token'],
  [/\b(?:PDO|mysqli|mysqli_connect)\((?:[^,()\n]{1,200}, ?){2}(?=['"])/g, 'token'],
  [new RegExp(PASSWORD_FLAGS.map(flagOf).join('|'), 'g'), 'token'],
  [
    new RegExp(
      [
        String.raw`[\s"'](?:-u|--(?:proxy-)?user)${TO_VALUE}["']?[^\s:"']{0,256}:(?!//)`,
        ...LOGIN_FLAGS.map(
          (row) => String.raw`${flagOf(row)}["']?[^\s"'${row.separators}]{0,256}[${row.separators}](?!//)`,
        ),
      ].join('|'),
      'g',
    ),
    'token',
  ],
];

const USER = String.raw`://[^\s/:[]{0,256}:`;
const PORT = String.raw`(?:\d{1,5}|\$[\w{}()]{1,64})(?:[\s/"'?,.:;)\]]|$)`;

/** Each captures a whole secret. A URL's password may hold "/" and "@", and so ends at the last "@". */
const SHAPES = [
  String.raw`(?<!https?)${USER}(\S{1,512})@`,
  String.raw`${USER}(?!${PORT})([^\n@]{0,256}(?:@[^\s@"]{0,128}){0,8})@`,
  String.raw`\b(?:https?|nats|rediss?|valkeys?)://([^\s/:@]{1,256})@(?![^\s/]{0,256}@)`,
  String.raw`(?<![^\s"'=(])[\w.-]{1,64}:(\S{1,256})@(?:tcp|unix)\(`,
  String.raw`jdbc:oracle:\w{1,8}:\w{1,64}/(\S{1,256})@`,
  String.raw`\b[Bb]earer[ \t]([\w.~+/=-]{8,4096})`,
  String.raw`\b(eyJ(?:\w|-(?!eyJ)){8,4096}\.[\w-]{8,8192}\.[\w-]{0,4096}|AKIA[A-Z0-9]{16}|(?:gh[pousr]_|xox[abps]-|sk_live_)[\w-]{10,256})`,
].map((source) => new RegExp(source, 'dg'));

const VARIABLE = String.raw`\$(?:[A-Z_][A-Z\d_]{0,80}|[a-z]{1,40}_\w{1,40}|\{[A-Za-z_][\w.]{0,80}(?::?-)?\}|\([\w<][^()\n]{0,200}\))`;
/** A variable's name, a switch or a placeholder gives nothing away, and hiding it would make a probe hard to read. */
const HARMLESS = new RegExp(
  String.raw`(?:(?:[Bb]earer |[Bb]asic )?${VARIABLE}(?=[\s"'@]|${NEXT_PARAMETER}|\\"|[;)](?:\s|$)|$)|\[masked[\w:-]{0,20}\](?=[\s"'@]|$)|(?:true|false|null|none|yes|no|True|False|None|YES|NO)(?=[)}\]"'\r\n]|,[\s"]|${NEXT_FIELD}|$))`,
  'y',
);

function isHarmlessAt(text: string, start: number): boolean {
  HARMLESS.lastIndex = start;
  return HARMLESS.test(text);
}

function isHarmless(value: string): boolean {
  return isHarmlessAt(value, 0) && HARMLESS.lastIndex === value.length;
}

function valuesAfter(lead: RegExp, unquoted: End, text: string): TextRange[] {
  // Leads come in order, so an end that lies ahead is not searched for again.
  const ends: Partial<Record<End, number>> = {};
  return matchesOf(lead, text).flatMap(({ index, 0: { length } }): TextRange[] => {
    const quote = (['"', "'", '\\"'] as const).find((mark) => text.startsWith(mark, index + length));
    const [start, kind] = [index + length + (quote?.length ?? 0), quote ?? unquoted];
    if (isHarmlessAt(text, start)) return [];
    let end = ends[kind] ?? -1;
    if (end < start) {
      const pattern = END_PATTERNS[kind] as RegExp;
      pattern.lastIndex = start;
      ends[kind] = end = pattern.exec(text)?.index ?? text.length;
    }
    return end > start ? [[start, end]] : [];
  });
}

/** Masking every "1" or "on" from a log would hide nothing and ruin the log. */
export const MIN_KNOWN_SECRET_LENGTH = 4;

function occurrencesOf(secret: string, text: string): TextRange[] {
  const found: TextRange[] = [];
  // As it reads, and as JSON and Go write it between quotes.
  for (const form of new Set([secret, JSON.stringify(secret).slice(1, -1)])) {
    for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + form.length)) {
      found.push([at, at + form.length]);
    }
  }
  return found;
}

/** Most arguments and env values: no lead fits in one, and it is shorter than any token. */
const MERE_WORD = /^[\w./-]{0,13}$/;

/** Where the secrets in a text are, the known ones included: in order, and not overlapping. */
export function findSecrets(text: string, known: readonly string[] = []): TextRange[] {
  const found = known.flatMap((secret) => (secret.length < MIN_KNOWN_SECRET_LENGTH ? [] : occurrencesOf(secret, text)));
  if (MERE_WORD.test(text)) return mergeRanges(found);
  return mergeRanges([
    ...found,
    ...LEADS.flatMap(([lead, end]) => valuesAfter(lead, end, text)),
    ...SHAPES.flatMap((shape) => capturesOf(shape, text)).filter(
      ([start, end]) => end > start && !isHarmless(text.slice(start, end)),
    ),
  ]);
}

const PARAMETER = new RegExp(String.raw`[?&;][\w.-]{0,60}?${SECRET_NAME}=((?:[^&]|&(?![\w.-]{1,40}=))+)`, 'dgi');

/** In a request's path, only the next parameter ends a secret. */
export function findPathSecrets(path: string): TextRange[] {
  const values = capturesOf(PARAMETER, path).filter((span) => !isHarmless(path.slice(...span)));
  return mergeRanges([...values, ...findSecrets(path)]);
}

export function maskPath(path: string): string {
  return replaceRanges(path, findPathSecrets(path), () => MASKED);
}

export function isSecretVariable(name: string, value: string): boolean {
  return (hasSensitiveWord(name) && !isHarmless(value)) || findSecrets(value).length > 0;
}
