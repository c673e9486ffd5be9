import pino, { type DestinationStream, type Level } from 'pino';
import { truncate } from '../model/text/format';
import { mapStrings } from '../model/collections/json';
import { maskText } from '../model/masking/masking';
import { visible } from '../model/text/visible';
import type { Log, LogFields } from './log';

const MAX_TEXT_LENGTH = 8000;
/** Masking a shorter one would ruin the log, and hide nothing. */
const MIN_SECRET_LENGTH = 4;
const OWN_SECRET = /^PROBEDECK_\w*(TOKEN|SECRET|PASSWORD|WEBHOOK_URL)$/;

/** Never its other properties: those of a failed request hold headers. */
export function stackOf(thrown: unknown, causes = 3): string {
  if (!(thrown instanceof Error)) return String(thrown);
  const own = thrown.stack ?? thrown.message;
  return thrown.cause && causes > 0 ? `${own}\nCaused by ${stackOf(thrown.cause, causes - 1)}` : own;
}

/** One JSON object to a line. Each is written at once, so that an exit loses none. */
export function jsonLog(env: NodeJS.Dict<string>, to: DestinationStream = process.stdout): Log {
  const secrets = Object.entries(env)
    .flatMap(([name, value = '']) => (OWN_SECRET.test(name) ? value.trim() : []))
    .filter(({ length }) => length >= MIN_SECRET_LENGTH);
  // Only the known ones: in a sentence of Probedeck's own, `key: "webhok"` merely looks like a secret.
  const clean = (text: string): string =>
    visible(
      truncate(
        secrets.reduce((rest, secret) => rest.replaceAll(secret, '[masked]'), text),
        MAX_TEXT_LENGTH,
      ),
    );
  const logger = pino(
    { base: null, timestamp: pino.stdTimeFunctions.isoTime, formatters: { level: (level) => ({ level }) } },
    to,
  );
  const at =
    (level: Level) =>
    (message: string, fields: LogFields = {}, thrown?: unknown): void => {
      const stack = thrown === undefined ? undefined : clean(maskText(stackOf(thrown), secrets));
      logger[level]({ ...mapStrings(fields, clean), stack }, clean(message));
    };
  return { note: at('info'), info: at('info'), warn: at('warn'), error: at('error') };
}
