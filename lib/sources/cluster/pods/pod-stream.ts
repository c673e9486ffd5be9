import type { IncomingMessage } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import { isProbedeckError } from '../../../model/api/errors';
import type { ObjectRef } from '../../../model/kubernetes/records';
import { PODS } from '../../kinds';
import { parseStatus, type ApiClient } from '../client/api-client';
import { ApiError, networkError } from '../client/api-error';
import { objectPath } from '../client/api-paths';

/** The API server passes this version on to the runtime unchanged. Each message starts with the number of its channel. */
const PROTOCOL = 'v4.channel.k8s.io';
const HANDSHAKE_TIMEOUT_MS = 15_000;
/** A runtime sends 32 KiB at most. */
const MAX_MESSAGE_BYTES = 2 ** 20;

interface StreamRequest {
  pod: ObjectRef;
  subresource: 'exec' | 'portforward';
  query: [string, string][];
  signal: AbortSignal;
  onData(channel: number, data: Buffer): void;
}

export interface PodStream {
  /** How long it took to open. The runtime starts the command, or connects to the port, only then. */
  overheadSeconds: number;
  /** Seconds since it opened. */
  elapsed(): number;
  /** Never rejects. */
  closed: Promise<void>;
  send(channel: number, data: Buffer): void;
  close(): void;
}

function secondsSince(time: number): number {
  return Math.round(performance.now() - time) / 1000;
}

/** The API server refuses with a Status, and the kubelet in plain text. */
async function refusalIn(response: IncomingMessage, context: string): Promise<ApiError> {
  const body = await readText(response);
  const isPlain = response.headers['content-type']?.startsWith('text/plain');
  return new ApiError(response.statusCode ?? 0, isPlain ? { message: body } : parseStatus(body), context);
}

/** The signal closes it, also once it is open. */
export async function openPodStream(client: ApiClient, request: StreamRequest): Promise<PodStream> {
  const { pod, subresource, query, signal, onData } = request;
  const { WebSocket } = await import('ws');
  const path = `${objectPath(PODS, pod)}/${subresource}`;
  const { url, options } = await client.prepareUpgrade(path, new URLSearchParams(query));
  signal.throwIfAborted();
  const startedAt = performance.now();
  const socket = new WebSocket(url, PROTOCOL, {
    ...options,
    handshakeTimeout: HANDSHAKE_TIMEOUT_MS,
    maxPayload: MAX_MESSAGE_BYTES,
    perMessageDeflate: false,
  });
  const close = (): void => socket.terminate();
  signal.addEventListener('abort', close);
  const closed = new Promise<void>((resolve) => socket.on('close', () => resolve()));
  void closed.then(() => signal.removeEventListener('abort', close));
  socket.on('message', (message: Buffer) => message.length > 1 && onData(message.readUInt8(), message.subarray(1)));

  try {
    return await new Promise((resolve, reject) => {
      socket.on('error', reject);
      socket.on('unexpected-response', (_, response) => refusalIn(response, client.context).then(reject, reject));
      socket.on('open', () => {
        const openedAt = performance.now();
        resolve({
          overheadSeconds: secondsSince(startedAt),
          elapsed: () => secondsSince(openedAt),
          closed,
          send: (channel, data) => socket.send(Buffer.concat([Buffer.of(channel), data])),
          close,
        });
      });
    });
  } catch (error) {
    close();
    throw isProbedeckError(error) ? error : networkError(error, client.context, url);
  }
}

/** Null once the time is up. */
export function within<Result>(seconds: number, work: Promise<Result>): Promise<Result | null> {
  return new Promise((resolve, reject) => {
    const deadline = setTimeout(resolve, seconds * 1000, null);
    void work.then(resolve, reject).finally(() => clearTimeout(deadline));
  });
}
