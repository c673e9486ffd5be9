import * as z from 'zod';
import { isProbedeckError, ProbedeckError, type ErrorCode } from '../../model/api/errors';
import { MultiMap } from '../../model/collections/multimap';
import { truncate } from '../../model/text/format';
import { maskText } from '../../model/masking/masking';
import { readLogin, type Login, type PrometheusAccess } from './prometheus-login';
import { parseNumber, type MetricSample } from './series';

const TIME_LIMIT_SECONDS = 10;
const SIZE_LIMIT_MB = 16;
const MAX_QUOTE_LENGTH = 200;

/** A remark on the query. Any other warning tells of data that could not be read, as from a store of Thanos. */
const REMARK = /^PromQL (?:info|warning)/;

const point = z.tuple([z.number(), z.string()]);
const metric = z.record(z.string(), z.string());

/** An instant query gives each series a `value`, and a range query `values`. */
const seriesSchema = z.union([
  z.object({ metric, values: z.array(point) }),
  z.object({ metric, value: point }).transform(({ metric, value }) => ({ metric, values: [value] })),
]);

const replySchema = z.discriminatedUnion('status', [
  z.object({ status: z.literal('error'), error: z.string() }),
  z.object({
    status: z.literal('success'),
    data: z.object({ result: z.array(seriesSchema) }),
    warnings: z.array(z.string()).nullish(),
  }),
]);

/** In milliseconds. */
export interface QueryRange {
  start: number;
  end: number;
  stepMs: number;
}

const NETWORK_ERRORS: [RegExp, string][] = [
  [/TimeoutError|TIMEOUT|ETIMEDOUT/, `it does not respond within ${TIME_LIMIT_SECONDS} s`],
  [/ECONNREFUSED/, 'the connection is refused'],
  [/ENOTFOUND|EAI_AGAIN/, 'its name does not resolve'],
  [/CERT|UNABLE_TO_VERIFY/, 'its certificate is not trusted (add its certificate authority with NODE_EXTRA_CA_CERTS)'],
  [/WRONG_VERSION|PACKET_LENGTH/, 'it does not use TLS'],
];

/** Neither message repeats the address, which may hold a password. */
function parseAddress(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : null;
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    throw new ProbedeckError('bad-source', 'The address of Prometheus must be a URL such as http://localhost:9090.');
  }
  // A bare "/", "?" or "#" in a password ends the host early, and makes the user's name the host.
  if (`${url.pathname}${url.search}${url.hash}`.includes('@')) {
    throw new ProbedeckError(
      'bad-source',
      'The address of Prometheus has an "@" after its host. Percent-encode it, and any "/", "?" or "#" in the password.',
    );
  }
  return url;
}

function parseReply(text: string): z.infer<typeof replySchema> | null {
  try {
    return replySchema.parse(JSON.parse(text));
  } catch {
    return null;
  }
}

function samplesByTime(result: z.infer<typeof seriesSchema>[]): MultiMap<number, MetricSample> {
  const samples = new MultiMap<number, MetricSample>();
  for (const { metric, values } of result) {
    const series = { name: metric.__name__ ?? '', labels: new Map(Object.entries(metric)) };
    for (const [seconds, value] of values) samples.add(seconds * 1000, { ...series, value: parseNumber(value) });
  }
  return samples;
}

/** Queries to one server. Every failure is a ProbedeckError that holds no credential. */
export class PrometheusClient {
  readonly #url: URL;
  readonly #access: PrometheusAccess;

  constructor(address: string, access: PrometheusAccess) {
    this.#url = parseAddress(address);
    this.#access = access;
    // So that a mistake stops the start.
    readLogin(this.#url, access);
  }

  /** At that time, or else now. */
  async query(query: string, at?: number): Promise<MetricSample[]> {
    const samples = await this.#send('query', { query, ...(at !== undefined && { time: String(at / 1000) }) });
    return samples.keys().flatMap((time) => samples.get(time));
  }

  /** By time. */
  queryRange(query: string, { start, end, stepMs }: QueryRange): Promise<MultiMap<number, MetricSample>> {
    const times = { start: String(start / 1000), end: String(end / 1000), step: String(stepMs / 1000) };
    return this.#send('query_range', { query, ...times });
  }

  async #send(path: string, form: Record<string, string>): Promise<MultiMap<number, MetricSample>> {
    const login = readLogin(this.#url, this.#access);
    const { status, text } = await this.#post(path, form, login).catch((error: unknown) => {
      throw isProbedeckError(error) ? error : this.#networkError(error);
    });
    const reply = parseReply(text);
    if (!reply) throw this.#unexpectedReply(status);
    const quote = (said: string): string =>
      truncate(maskText(said, login.secrets).replace(/\s+/g, ' '), MAX_QUOTE_LENGTH);
    if (reply.status === 'error') throw this.#error('rejected', `rejected a query: ${quote(reply.error)}`);
    const gap = reply.warnings?.find((warning) => !REMARK.test(warning));
    // The past is read only once, so a gap in it would stay. The present is read again soon.
    if (gap && (form.time || form.start)) throw this.#error('unreachable', `returned a partial result: ${quote(gap)}`);
    return samplesByTime(reply.data.result);
  }

  async #post(path: string, form: Record<string, string>, login: Login): Promise<{ status: number; text: string }> {
    const { origin, pathname, search } = this.#url;
    const response = await fetch(`${origin}${pathname.replace(/\/$/, '')}/api/v1/${path}${search}`, {
      method: 'POST',
      headers: { Accept: 'application/json', ...login.headers },
      // The server gives up first, so that a query that is too slow can be told from a server that is gone.
      body: new URLSearchParams({ ...form, timeout: `${TIME_LIMIT_SECONDS - 1}s` }),
      redirect: 'manual',
      signal: AbortSignal.timeout(TIME_LIMIT_SECONDS * 1000),
    });
    const chunks: Uint8Array[] = [];
    let size = 0;
    await response.body?.pipeTo(
      new WritableStream({
        write: (chunk: Uint8Array) => {
          size += chunk.length;
          if (size > SIZE_LIMIT_MB * 2 ** 20) throw this.#error('too-large', `sends more than ${SIZE_LIMIT_MB} MB`);
          chunks.push(chunk);
        },
      }),
    );
    return { status: response.status, text: Buffer.concat(chunks).toString() };
  }

  #unexpectedReply(status: number): ProbedeckError {
    if (status === 401 || status === 403) {
      return this.#error(
        'forbidden',
        `refuses access (HTTP ${status}). Check the user in its URL, and the password in PROBEDECK_PROMETHEUS_PASSWORD or --prometheus-password-file. ` +
          'Or check the token in PROBEDECK_PROMETHEUS_TOKEN or --prometheus-token-file, and --prometheus-tenant',
      );
    }
    if (status >= 300 && status < 400) {
      return this.#error('bad-source', 'returned a redirect, which Probedeck does not follow. Use its final URL');
    }
    if (status === 429 || status >= 500) return this.#error('unreachable', `returned an error (HTTP ${status})`);
    return this.#error(
      'bad-source',
      `did not return a Prometheus response (HTTP ${status}). Check the URL and its path`,
    );
  }

  #networkError(error: unknown): ProbedeckError {
    const { name, cause } = error as Error & { cause?: NodeJS.ErrnoException };
    const why = NETWORK_ERRORS.find(([pattern]) => pattern.test(cause?.code ?? name))?.[1] ?? 'the connection failed';
    return new ProbedeckError('unreachable', `Cannot reach Prometheus at ${this.#url.origin}: ${why}.`, {
      cause: error,
    });
  }

  #error(code: ErrorCode, predicate: string): ProbedeckError {
    return new ProbedeckError(code, `The metrics server at ${this.#url.origin} ${predicate}.`);
  }
}
