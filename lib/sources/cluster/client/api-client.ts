import http, { type Agent, type IncomingHttpHeaders, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip, gunzipSync } from 'node:zlib';
import { isProbedeckError } from '../../../model/api/errors';
import { escapeInJson, isJsonObject } from '../../../model/collections/json';
import { ApiError, networkError, retryAfterIn, type ApiStatus } from './api-error';
import type { Credentials } from '../credentials/credentials';
import { readJsonLines } from './json-lines';
import type { ClusterConfig } from '../kubeconfig/kubeconfig';

// Raw requests with the client library's authentication. Its generated calls drop the probe fields that they do not
// know, take longer to rebuild a list than to parse it, and open a connection each.

const DEFAULT_TIMEOUT_MS = 15_000;
/** A page of a list unpacks to megabytes. */
const UNZIP_CHUNK_BYTES = 256 * 1024;

export interface ApiRequest {
  method?: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  path: string;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
  /** For the whole exchange, body included. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface ApiReply<Body> {
  body: Body;
  headers: IncomingHttpHeaders;
}

/** Sends requests as another user. */
export interface Impersonator {
  /** Rejects if the request is not to be sent. */
  headers(): Promise<OutgoingHttpHeaders>;
  /** Resolves to the error to throw in place of this one. */
  explain(error: unknown): Promise<unknown>;
}

function isGzipped({ headers }: IncomingMessage): boolean {
  return headers['content-encoding'] === 'gzip';
}

function streamOf(response: IncomingMessage): Readable {
  // Whoever reads the last stream gets the error, so the callback has nothing to do.
  return isGzipped(response) ? pipeline(response, createGunzip(), () => {}) : response;
}

/** A page is unpacked in one time slice. As a stream, each of its many pieces would wait for a turn of the event loop. */
async function bytesOf(response: IncomingMessage): Promise<Buffer> {
  const bytes = Buffer.concat(await response.toArray());
  return isGzipped(response) ? gunzipSync(bytes, { chunkSize: UNZIP_CHUNK_BYTES }) : bytes;
}

async function textOf(response: IncomingMessage): Promise<string> {
  return (await bytesOf(response)).toString();
}

export function parseStatus(body: string): ApiStatus {
  try {
    const status: unknown = JSON.parse(body);
    return isJsonObject(status) && typeof status.message === 'string' ? status : {};
  } catch {
    // A proxy's error page.
    return {};
  }
}

/** A JSON patch's test compares strings as they are spelt, and the API server spells these characters as escapes. */
function goJson(value: unknown): string {
  return escapeInJson(JSON.stringify(value), /[<>&\u2028\u2029]/g);
}

function send(url: URL, options: https.RequestOptions, body?: string): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    (url.protocol === 'https:' ? https : http)
      .request(url, options, resolve)
      .on('socket', (socket) => socket.setKeepAlive(true, 30_000))
      .on('error', reject)
      // Before a body that is a string, Node would encode the headers as UTF-8 too.
      .end(body === undefined ? undefined : Buffer.from(body));
  });
}

/** When one connection times out, the idle ones are probably dead too, and each would make a request time out. */
function dropIdleConnections(agent: Agent): void {
  for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
}

type BodyReader<Result> = (response: IncomingMessage) => Promise<Result>;
/** Resolves when the request is to be sent again, or rejects to give it up. */
type BeforeRetry = (error: unknown) => Promise<void>;
/** Sends its request. Rejects as a failure of the network when the signal aborts. */
type Relay = (signal: AbortSignal) => Promise<IncomingMessage>;

export class ApiClient {
  readonly context: string;
  readonly #server: URL;
  readonly #credentials: Credentials;
  #beforeRetry: BeforeRetry = (error) => Promise.reject(error);
  #impersonator: Impersonator | undefined;

  constructor({ context, server }: Pick<ClusterConfig, 'context' | 'server'>, credentials: Credentials) {
    this.context = context;
    this.#server = server;
    this.#credentials = credentials;
  }

  /** The Host header of its requests. */
  get host(): string {
    return this.#server.host;
  }

  /** For reads only: a write whose answer was lost must not be sent again. */
  retrying(beforeRetry: BeforeRetry): ApiClient {
    const client = new ApiClient({ context: this.context, server: this.#server }, this.#credentials);
    client.#beforeRetry = beforeRetry;
    client.#impersonator = this.#impersonator;
    return client;
  }

  as(impersonator: Impersonator): ApiClient {
    const client = this.retrying(async (error) => Promise.reject(await impersonator.explain(error)));
    client.#impersonator = impersonator;
    return client;
  }

  json<Body>(request: ApiRequest): Promise<ApiReply<Body>> {
    return this.#exchange(request, async (response) => ({
      body: JSON.parse(await textOf(response)) as Body,
      headers: response.headers,
    }));
  }

  /** A body that `parse` throws for counts as a failure of the network. */
  parsed<Result>(request: ApiRequest, parse: (bytes: Buffer) => Result): Promise<Result> {
    return this.#exchange(request, async (response) => parse(await bytesOf(response)));
  }

  text(request: ApiRequest): Promise<string> {
    return this.#exchange(request, textOf);
  }

  /** Reads a stream of JSON lines to its end. */
  lines<Line>(request: ApiRequest, handlers: { onOpen(): void; onLine(line: Line): void }): Promise<void> {
    return this.#exchange(request, (response) => {
      handlers.onOpen();
      return readJsonLines(streamOf(response).setEncoding('utf8'), handlers.onLine);
    });
  }

  /**
   * A GET for something behind the API server, with the path as it is given and no status taken for an error.
   * It is made ready first, so that a caller who times it does not count a login or the access reviews for impersonation.
   */
  async prepareRelay(path: string, headers: OutgoingHttpHeaders): Promise<Relay> {
    const options = await this.#requestOptions();
    const request = { ...options, path: this.#pathTo(path), headers: { ...headers, ...options.headers } };
    return (signal) =>
      send(this.#server, { ...request, signal }).catch((error: unknown) => {
        throw networkError(error, this.context, this.#server);
      });
  }

  /** What a WebSocket client needs to connect as this client does. */
  async prepareUpgrade(path: string, query: URLSearchParams): Promise<{ url: URL; options: https.RequestOptions }> {
    const url = new URL(this.#server);
    url.pathname = this.#pathTo(path);
    url.search = query.toString();
    const options = await this.#requestOptions();
    return { url, options: { ...options, headers: { ...options.headers, 'User-Agent': 'probedeck' } } };
  }

  /** Rejects unless the API server responds and accepts the login. Only then is a pod's silence or 401 its own. */
  async checkServer(): Promise<void> {
    await this.json({ path: '/api' });
  }

  async #requestOptions(): Promise<https.RequestOptions> {
    const options = await this.#credentials.requestOptions();
    if (!this.#impersonator) return options;
    // The kubeconfig may impersonate someone itself, whose groups must not apply to this user.
    const own = Object.entries(options.headers ?? {}).filter(([name]) => !/^impersonate-/i.test(name));
    return { ...options, headers: { ...Object.fromEntries(own), ...(await this.#impersonator.headers()) } };
  }

  /** Rancher and other gateways serve a cluster under a path. */
  #pathTo(path: string): string {
    return this.#server.pathname.replace(/\/$/, '') + path;
  }

  async #exchange<Result>(request: ApiRequest, read: BodyReader<Result>): Promise<Result> {
    for (;;) {
      try {
        return await this.#attempt(request, read);
      } catch (error) {
        await this.#beforeRetry(error);
      }
    }
  }

  async #attempt<Result>(request: ApiRequest, read: BodyReader<Result>): Promise<Result> {
    const options = await this.#requestOptions();
    request.signal?.throwIfAborted();
    // Not AbortSignal.any, which in Node 20 leaks into a signal that lives as long as the process.
    const exchange = new AbortController();
    const abort = (): void => exchange.abort();
    const deadline = setTimeout(() => {
      dropIdleConnections(options.agent as Agent);
      abort();
    }, request.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    request.signal?.addEventListener('abort', abort);
    try {
      const response = await this.#send(request, { ...options, signal: exchange.signal });
      const { statusCode = 0, headers } = response;
      if (statusCode < 300) return await read(response);
      const reply = parseStatus(await textOf(response));
      const error = new ApiError(statusCode, reply, this.context, retryAfterIn(headers));
      if (error.status === 401) this.#credentials.rejected();
      throw error;
    } catch (error) {
      if (isProbedeckError(error)) throw error;
      throw networkError(exchange.signal.aborted ? { code: 'ETIMEDOUT' } : error, this.context, this.#server);
    } finally {
      clearTimeout(deadline);
      request.signal?.removeEventListener('abort', abort);
    }
  }

  #send(
    { method = 'GET', path, query = {}, body }: ApiRequest,
    options: https.RequestOptions,
  ): Promise<IncomingMessage> {
    const url = new URL(this.#server);
    url.pathname = this.#pathTo(path);
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(name, String(value));
    const text = body === undefined ? undefined : goJson(body);
    const headers = {
      ...options.headers,
      'User-Agent': 'probedeck',
      Accept: 'application/json, */*',
      'Accept-Encoding': 'gzip',
      ...(text !== undefined && {
        'Content-Type': method === 'PATCH' ? 'application/json-patch+json' : 'application/json',
        // Node works it out by itself for every method but DELETE.
        'Content-Length': Buffer.byteLength(text),
      }),
    };
    return send(url, { ...options, method, headers }, text);
  }
}
