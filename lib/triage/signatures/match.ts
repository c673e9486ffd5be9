import { truncate } from '../../model/text/format';
import { maskText } from '../../model/masking/masking';
import { stripTerminalEscapes } from '../../model/text/visible';
import { addressIn } from './address';
import { CALL_SIGNATURES } from './calls';
import { KUBERNETES_SIGNATURES } from './kubernetes';
import { BROAD_SIGNATURES, FATAL_SIGNATURES } from './process';
import { HARMLESS_SIGNATURES, SERVER_SIGNATURES } from './servers';
import type { Meaning, TextSource, Signature } from './signature';

/** The one table. Where two rows fit a line, the earlier one says what it means. */
export const SIGNATURES: readonly Signature[] = [
  ...HARMLESS_SIGNATURES,
  ...KUBERNETES_SIGNATURES,
  ...FATAL_SIGNATURES,
  ...SERVER_SIGNATURES,
  ...CALL_SIGNATURES,
  ...BROAD_SIGNATURES,
];

const MAX_SEARCHED_LENGTH = 4096;
const MAX_QUOTE_LENGTH = 300;
/** How much of a long line is quoted ahead of the words that fit. */
const LEAD = 180;

/** A line worth quoting, with what it names. All of it is masked. */
export interface QuotedLine {
  /** Null where no signature fits, and the line is only the likeliest. */
  means: Meaning | null;
  text: string;
  name?: string;
  host?: string;
  port?: number;
  status?: number;
  serverPort?: number;
  /** Nothing but its own stack trace follows it in the log. */
  isLast?: boolean;
  /** It stands once in the log, and the app went on after it. */
  isStray?: boolean;
}

export function signatureOf(text: string, place: TextSource): Signature | undefined {
  const searched = text.slice(0, MAX_SEARCHED_LENGTH);
  return SIGNATURES.find(
    (signature) => (signature.in?.includes(place) ?? place !== 'kubernetes') && signature.pattern.test(searched),
  );
}

/** The part of a text's one line that holds a position. */
function excerpt(text: string, at: number): string {
  const start = at > 0 ? text.lastIndexOf('\n', at - 1) + 1 : 0;
  const [line = ''] = text.slice(start).split('\n', 1);
  const from =
    line.length > MAX_QUOTE_LENGTH ? Math.max(0, Math.min(at - start - LEAD, line.length - MAX_QUOTE_LENGTH)) : 0;
  // Copied, since a slice of a string keeps the whole log in memory.
  return structuredClone(truncate(`${from > 0 ? '…' : ''}${line.slice(from).trim()}`, MAX_QUOTE_LENGTH + 1));
}

/** Takes text that was masked whole, since part of a secret would no longer be recognised. */
export function quote(text: string, signature?: Signature): QuotedLine {
  const whole = text.trim().slice(0, MAX_SEARCHED_LENGTH);
  // A driver takes the rest of a password that has an @ in it for part of the host's name.
  const masked = signature?.means === 'dns' ? whole.replace(/[^\s"'‘]{1,256}@/g, '') : whole;
  const match = signature?.pattern.exec(masked);
  const { name, port, status } = match?.groups ?? {};
  return {
    means: signature?.means ?? null,
    text: excerpt(masked, match?.index ?? 0),
    serverPort: signature?.serverPort,
    ...structuredClone({ name, ...addressIn(masked) }),
    ...(port && { port: Number(port) }),
    ...(status && { status: Number(status) }),
  };
}

/** For an event, a status or a probe's output, which says one thing however many lines it has. */
export function readMessage(text: string, place: TextSource, secrets: readonly string[]): QuotedLine {
  const masked = maskText(stripTerminalEscapes(text), secrets).trim();
  const signature = signatureOf(masked, place);
  // A program says last why it fails, and Kubernetes first.
  return quote(signature || place === 'kubernetes' ? masked : masked.slice(masked.lastIndexOf('\n') + 1), signature);
}
