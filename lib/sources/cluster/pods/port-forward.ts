import { Duplex } from 'node:stream';
import { connect } from 'node:tls';
import { ProbedeckError } from '../../../model/api/errors';
import type { SampleResult } from '../../../model/probe/probe-test';
import type { PortEndpoint } from '../../../model/probe/test-endpoint';
import type { PodCall, PodReply } from '../../source';
import type { ApiClient } from '../client/api-client';
import { safeText } from '../client/api-error';
import { requestOver } from './http-probe';
import { openPodStream, within, type PodStream } from './pod-stream';

const DATA_CHANNEL = 0;
/** Each channel starts with the number of its port. */
const PORT_BYTES = 2;
/** A runtime reports a refusal, but not a connection. A refusal on the loopback comes well within this. */
const REFUSAL_WAIT_SECONDS = 1;
const MAX_ERROR_LENGTH = 2000;
/** No health response needs more, and nothing holds back an app that keeps sending. */
const MAX_RECEIVED_BYTES = 2 ** 20;
/** An alert or a handshake. */
const TLS_RECORD_TYPES = [0x15, 0x16];
/** The high byte of the length of a server's settings. */
const HTTP2_FIRST_BYTE = 0;

type Outcome = Pick<PodReply, 'result'> & Partial<PodReply>;

/** What has come back so far. */
interface Received {
  firstByte?: number;
  /** From the runtime. */
  error: string;
  tlsHandshake?: true;
  end?: true;
}

/** One connection to a port on the pod's loopback. */
interface Tunnel {
  stream: PodStream;
  connection: Duplex;
  received: Received;
}

async function openTunnel(client: ApiClient, { pod, endpoint, signal }: PodCall<PortEndpoint>): Promise<Tunnel> {
  const received: Received = { error: '' };
  const counts: number[] = [];
  const connection = new Duplex({
    read() {},
    write(data: Buffer, _encoding, done) {
      stream.send(DATA_CHANNEL, data);
      done();
    },
  });
  // Its reader hears of errors too, but may be gone by then.
  connection.on('error', () => {});
  const stream = await openPodStream(client, {
    pod,
    subresource: 'portforward',
    query: [['ports', String(endpoint.port)]],
    signal,
    onData(channel, bytes) {
      const before = counts[channel] ?? 0;
      counts[channel] = before + bytes.length;
      const data = bytes.subarray(Math.max(0, PORT_BYTES - before));
      if (data.length === 0 || before > MAX_RECEIVED_BYTES) return;
      if (channel !== DATA_CHANNEL) received.error = (received.error + data.toString()).slice(0, MAX_ERROR_LENGTH);
      else {
        received.firstByte ??= data[0];
        connection.push(data);
      }
    },
  });
  void stream.closed.then(() => {
    received.end = true;
    connection.push(null);
  });
  return { stream, connection, received };
}

function usesTls(endpoint: PortEndpoint): boolean {
  return endpoint.scheme === 'HTTPS' || (endpoint.scheme === 'gRPC' && endpoint.tls);
}

/** As the kubelet does, it accepts any certificate. */
function secured({ connection, received }: Tunnel, endpoint: PortEndpoint): Duplex {
  if (!usesTls(endpoint)) return connection;
  const ALPNProtocols = [endpoint.scheme === 'gRPC' ? 'h2' : 'http/1.1'];
  return connect(
    { socket: connection, rejectUnauthorized: false, ALPNProtocols },
    () => (received.tlsHandshake = true),
  ).on('error', () => {});
}

/** Loads what the protocol needs first, so that the time does not include that. */
async function exchangeFor(call: PodCall<PortEndpoint>): Promise<(tunnel: Tunnel) => Promise<Outcome>> {
  const { endpoint, host } = call;
  if (endpoint.scheme === 'TCP') {
    return async ({ stream, received }) => {
      const isClosed = (await within(REFUSAL_WAIT_SECONDS + stream.overheadSeconds, stream.closed)) !== null;
      if (isClosed && received.firstByte === undefined) throw new Error('Closed with no data');
      return { result: 'open' };
    };
  }
  if (endpoint.scheme !== 'gRPC') return (tunnel) => requestOver(secured(tunnel, endpoint), { ...call, endpoint });
  const { checkHealthOver } = await import('./grpc-probe');
  const origin = `${endpoint.tls ? 'https' : 'http'}://${host}`;
  return (tunnel) => checkHealthOver(secured(tunnel, endpoint), origin, endpoint.service);
}

/** Why an exchange gave no response. Throws where the runtime failed, which says nothing about the app. */
function failureOf({ firstByte, error, tlsHandshake, end }: Received, endpoint: PortEndpoint): SampleResult {
  if (/connection refused/i.test(error)) return 'refused';
  if (error && !/reset by peer|broken pipe/.test(error))
    throw new ProbedeckError('cannot-test', `The container runtime could not forward the port: ${safeText(error)}.`);
  if (endpoint.scheme === 'TCP') return 'open';
  const beganWell = usesTls(endpoint) ? tlsHandshake : endpoint.scheme === 'gRPC' && firstByte === HTTP2_FIRST_BYTE;
  if (firstByte === undefined || (beganWell && end)) return 'reset';
  if (!beganWell && (usesTls(endpoint) || TLS_RECORD_TYPES.includes(firstByte))) return 'tls';
  return endpoint.scheme === 'gRPC' ? 'not-grpc' : 'not-http';
}

/** Makes one attempt through `pods/portforward`, on a new connection. No redirect is followed. */
export async function forwardCall(client: ApiClient, call: PodCall<PortEndpoint>): Promise<PodReply> {
  const { endpoint, deadlineSeconds, signal } = call;
  const exchange = await exchangeFor(call);
  const tunnel = await openTunnel(client, call);
  const { stream, connection } = tunnel;
  const response = await within(deadlineSeconds, exchange(tunnel)).catch(() => undefined);
  const times = { seconds: endpoint.scheme === 'TCP' ? 0 : stream.elapsed(), overheadSeconds: stream.overheadSeconds };
  // As it was before this end closed the connection.
  const received = { ...tunnel.received };
  stream.close();
  connection.destroy();
  signal.throwIfAborted();
  if (!response && !received.error) await client.checkServer();
  const outcome = response ?? { result: response === null ? 'silent' : failureOf(received, endpoint) };
  return { status: null, reached: true, ...times, ...outcome };
}
