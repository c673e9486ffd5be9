import http, { type IncomingHttpHeaders, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { text as readText } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { isProbedeckError } from '../../model/errors';
import { isJsonObject } from '../../model/json';
import { ApiError, networkError, type ApiStatus } from './api-error';
import type { Credentials } from './credentials';
import type { ClusterConfig } from './kubeconfig';

// Raw requests with the client library's authentication. Its generated calls drop the probe fields that they do not
// know, take longer to rebuild a list than to parse it, and open a connection each.

const DEFAULT_TIMEOUT_MS = 15_000;

export interface ApiRequest {
  method?: 'GET' | 'POST' | 'PATCH';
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

function decoded(response: IncomingMessage): Readable {
  // Whoever reads the last stream gets the error, so the callback has nothing to do.
  return response.headers['content-encoding'] === 'gzip' ? pipeline(response, createGunzip(), () => {}) : response;
}

function parseStatus(body: string): ApiStatus {
  try {
    const status: unknown = JSON.parse(body);
    return isJsonObject(status) && typeof status.message === 'string' ? status : {};
  } catch {
    // A proxy's error page.
    return {};
  }
}

export class ApiClient {
  readonly context: string;
  readonly #server: URL;
  readonly #credentials: Credentials;

  constructor({ context, server }: ClusterConfig, credentials: Credentials) {
    this.context = context;
    this.#server = server;
    this.#credentials = credentials;
  }

  json<Body>(request: ApiRequest): Promise<ApiReply<Body>> {
    return this.#exchange(request, async (body, headers) => ({
      body: JSON.parse(await readText(body)) as Body,
      headers,
    }));
  }

  text(request: ApiRequest): Promise<string> {
    return this.#exchange(request, readText);
  }

  /** Reads a stream of JSON lines to its end. A last line that was cut short is dropped. */
  lines<Line>(request: ApiRequest, handlers: { onOpen(): void; onLine(line: Line): void }): Promise<void> {
    return this.#exchange(request, async (body) => {
      handlers.onOpen();
      let partial = '';
      for await (const chunk of body.setEncoding('utf8') as AsyncIterable<string>) {
        const lines = (partial + chunk).split('\n');
        partial = lines.pop() ?? '';
        for (const line of lines) if (line) handlers.onLine(JSON.parse(line) as Line);
      }
    });
  }

  async #exchange<Result>(
    request: ApiRequest,
    read: (body: Readable, headers: IncomingHttpHeaders) => Promise<Result>,
  ): Promise<Result> {
    const options = await this.#credentials.requestOptions();
    request.signal?.throwIfAborted();
    // Not AbortSignal.any, which in Node 20 leaks into a signal that lives as long as the process.
    const exchange = new AbortController();
    const abort = (): void => exchange.abort();
    const deadline = setTimeout(abort, request.timeoutMs ?? DEFAULT_TIMEOUT_MS);
    request.signal?.addEventListener('abort', abort);
    try {
      const response = await this.#send(request, { ...options, signal: exchange.signal });
      const { statusCode = 0, headers } = response;
      if (statusCode < 300) return await read(decoded(response), headers);
      if (statusCode === 401) this.#credentials.rejected();
      const retryAfterMs = Number(headers['retry-after']) * 1000 || undefined;
      throw new ApiError(statusCode, parseStatus(await readText(decoded(response))), this.context, retryAfterMs);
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
    // Rancher and other gateways serve a cluster under a path.
    url.pathname = url.pathname.replace(/\/$/, '') + path;
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(name, String(value));
    const headers = {
      ...options.headers,
      'User-Agent': 'probedeck',
      Accept: 'application/json, */*',
      'Accept-Encoding': 'gzip',
      ...(body !== undefined && {
        'Content-Type': method === 'PATCH' ? 'application/json-patch+json' : 'application/json',
      }),
    };
    return new Promise((resolve, reject) => {
      (url.protocol === 'https:' ? https : http)
        .request(url, { ...options, method, headers }, resolve)
        .on('socket', (socket) => socket.setKeepAlive(true, 30_000))
        .on('error', reject)
        .end(body === undefined ? undefined : JSON.stringify(body));
    });
  }
}
