import { maskText } from '../../model/masking/masking';
import { stripTerminalEscapes } from '../../model/text/visible';
import { listenersIn, type Listener } from './listeners';
import { quote, signatureOf, type QuotedLine } from './match';
import { callReasonOf, type Meaning, type Signature } from './signature';

/** What is kept of a log. */
export interface LogReading {
  listeners: Listener[];
  /** The line that best stands for each meaning near the log's end, the likeliest cause first. */
  lines: QuotedLine[];
  /** Where there is none of those: its last line that looks like an error, or else its last. */
  guess: QuotedLine | null;
}

/** An error that this many entries have followed did not stop the app. */
const MAX_ENTRIES_BACK = 40;
/** A vague or low-severity line ranks as if it were this many entries further from the end. */
const DISTANCE_PENALTY = 12;

/** A program says what is wrong with a setting, and in the next lines only that something is. */
const FOLLOW_UPS = 3;

/** These hold whatever the app says afterwards. */
const LASTING: (Meaning | undefined)[] = [
  'port-in-use',
  'loading',
  'busy',
  'oom',
  'host-rejected',
  'expects-tls',
  'expects-http2',
];

const STACK_FRAME =
  /^\s+(?:at |File "|from |\.\.\. \d+ |raise |\^)|^\s*#\d+ |^\t\/|^goroutine \d|^[\w./-]{1,300}\(\S{0,200}\)\S{0,200}(?: .{0,300}\))?$/;
/** Such as the source lines of a traceback. They may say why, but are no entries of their own. */
const CONTINUATION = /^\s/;
const LOW_LEVEL =
  /\b(?:WARN(?:ING)?|INFO|DEBUG|NOTICE)\b|\[(?:warn(?:ing)?|info|note|notice)\]|(?:level|severity)"?[=:] ?"?(?:warn|info|debug)|^[WI]\d{4} |Warning:|^ch(?:mod|own|grp): /i;
const FATAL_LEVEL = /\b(?:fatal|crit(?:ical)?|panic)\b/i;
const SUCCESS =
  /(?<!not )\bconnected to\b|\bsuccessfully (?:connected|acquired)|\bconnection (?:is |was )?(?:re-?)?established|\block acquired|\bis (?:up|ready|available)\b/i;
const ERROR_WORDS =
  /\b(?:fatal|panic|exception|error|fail(?:ed|ure)?|cannot|unable|crit(?:ical)?|abort\w*)\b|\w(?:error|exception)\b/i;

interface Match {
  text: string;
  signature: Signature;
  /** How many entries follow it. */
  back: number;
  /** The lower, the likelier to be the cause. */
  distance: number;
}

/** What an app says of its start or of a connection. Whatever failed before that, it recovered from. */
function reportsSuccess(text: string): boolean {
  return !ERROR_WORDS.test(text) && (SUCCESS.test(text) || listenersIn([text]).length > 0);
}

function matchesIn(lines: string[]): Match[] {
  const matches: Match[] = [];
  let [back, recovered, fatalFollows] = [0, false, false];
  for (const text of lines.toReversed()) {
    if (back > MAX_ENTRIES_BACK) break;
    const [signature, continues, mild] = [signatureOf(text, 'log'), CONTINUATION.test(text), LOW_LEVEL.test(text)];
    const outdated = (recovered || (mild && fatalFollows)) && !LASTING.includes(signature?.means);
    if (signature && signature.means !== 'harmless' && !outdated) {
      const penalty = signature.means === 'panic' || signature.means === 'waiting' || mild ? DISTANCE_PENALTY : 0;
      matches.push({ text, signature, back, distance: back + penalty + Number(continues) / 2 });
    }
    recovered ||= !signature && !continues && reportsSuccess(text);
    fatalFollows ||= !signature && FATAL_LEVEL.test(text);
    if (!continues) back++;
  }
  return matches.sort((a, b) => a.distance - b.distance);
}

/** A server warns of each client whose login it refuses, so repeats of that say nothing of its own calls. */
function isStray({ text, signature: { means }, back }: Match, all: Match[]): boolean {
  const mild = LOW_LEVEL.test(text);
  const repeats = all.filter(({ signature }) => signature.means === means).length > 1;
  return mild ? means === 'login' || (back > 0 && !repeats) : back > FOLLOW_UPS && !repeats;
}

/** The first of the lines about one mistake in the configuration, in the place of the last. */
function firstConfigError(match: Match, all: Match[]): Match {
  if (match.signature.means !== 'config') return match;
  const alike = all.filter(
    ({ signature, back, text }) =>
      signature.means === 'config' && back >= match.back && back - match.back <= FOLLOW_UPS && !LOW_LEVEL.test(text),
  );
  const [first = match] = alike.sort((a, b) => b.back - a.back);
  return { ...match, text: first.text, signature: first.signature };
}

/** A driver names the server on one line of a trace, and gives the cause on another. */
function withAddress(line: QuotedLine, all: QuotedLine[]): QuotedLine {
  if (!line.means || !callReasonOf(line.means)) return line;
  const calls = [line, ...all.filter(({ means }) => means && callReasonOf(means))];
  const { host, port } = calls.find((call) => call.host) ?? {};
  return { ...line, host, port, serverPort: calls.find((call) => call.serverPort)?.serverPort };
}

export function readLog(log: string, secrets: readonly string[] = []): LogReading {
  const all = maskText(stripTerminalEscapes(log), secrets).split(/\r?\n/);
  const entries = all.filter((line) => line.trim() !== '' && !STACK_FRAME.test(line.slice(0, 500)));
  const matches = matchesIn(entries);
  const quoted = matches
    .map((match) => firstConfigError(match, matches))
    .map((match) => ({
      ...quote(match.text, match.signature),
      isLast: match.back === 0,
      isStray: isStray(match, matches),
    }));
  const lines = quoted
    .filter((line, index) => quoted.findIndex(({ means }) => means === line.means) === index)
    .map((line) => withAddress(line, quoted));
  const likeliest = entries
    .slice(-MAX_ENTRIES_BACK)
    .findLast((line) => ERROR_WORDS.test(line) && !LOW_LEVEL.test(line));
  const guess = likeliest ?? entries.at(-1);
  return { listeners: listenersIn(all), lines, guess: guess ? quote(guess) : null };
}
