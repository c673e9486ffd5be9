// A workload that misbehaves on request, set through its environment. A container without a command runs it.
import { readFileSync } from 'node:fs';
import * as http from 'node:http';
import * as http2 from 'node:http2';
import * as https from 'node:https';
import { connect, type Server } from 'node:net';

const {
  PORT = '8080',
  BIND = process.env.POD_IP,
  PROTOCOL = 'http', // http, https, grpc, or grpc-bare (no health service)
  HEALTH_PATH = '/healthz',
  STATUS = '200', // for grpc, anything else means NOT_SERVING
  START_MS = '0', // before it listens
  DELAY_MS = '0', // before each answer; a list such as 20,20,1500 repeats
  HANG_AFTER_MS, // then it accepts connections and never answers
  CRASH_AFTER_MS, // then it exits with 1
  REQUIRES, // the name of a variable, without which it exits with 1
  CALLS, // HOST:PORT; over HTTP it answers 503 unless it can connect
  HOLD_MB, // from its start
  LEAK_MB_PER_S,
  TERM_EXIT = '143', // its exit code on SIGTERM, or "ignore"
  LAB_TLS,
} = process.env;

/** So that a leak with no memory limit cannot take the machine with it. */
const MAX_LEAK_SECONDS = 30;
const GrpcStatus = { ok: '0', unimplemented: '12' };
const GrpcHealth = { serving: 1, notServing: 2 };

const delays = DELAY_MS.split(',').map(Number);
const held: Buffer[] = [];
let answers = 0;

function answer(send: () => void): void {
  if (HANG_AFTER_MS && performance.now() > Number(HANG_AFTER_MS)) return;
  setTimeout(send, delays[answers++ % delays.length]);
}

/** The lab has no DNS, and its pods share one network, so the port alone finds a callee that listens on 0.0.0.0. */
function call(callee: string, report: (status: number) => void): void {
  const socket = connect(Number(callee.split(':')[1]), '127.0.0.1', () => {
    socket.destroy();
    report(Number(STATUS));
  });
  socket.on('error', ({ code }: NodeJS.ErrnoException) => {
    console.error(`health check failed: connect ${code} ${callee}`);
    report(503);
  });
}

function onHttp(request: http.IncomingMessage, response: http.ServerResponse): void {
  const send = (status: number): void => answer(() => response.writeHead(status).end());
  if (request.url !== HEALTH_PATH) send(404);
  else if (CALLS) call(CALLS, send);
  else send(Number(STATUS));
}

/** One uncompressed gRPC frame of two bytes: field 1 of a HealthCheckResponse. */
function healthFrame(): Buffer {
  return Buffer.from([0, 0, 0, 0, 2, 8, STATUS === '200' ? GrpcHealth.serving : GrpcHealth.notServing]);
}

function onGrpc(request: http2.Http2ServerRequest, response: http2.Http2ServerResponse): void {
  request.resume();
  answer(() => {
    const implemented = PROTOCOL === 'grpc';
    response.writeHead(200, { 'content-type': 'application/grpc' });
    response.addTrailers({ 'grpc-status': implemented ? GrpcStatus.ok : GrpcStatus.unimplemented });
    response.end(implemented ? healthFrame() : '');
  });
}

function createServer(): Server {
  if (PROTOCOL.startsWith('grpc')) return http2.createServer(onGrpc);
  if (PROTOCOL === 'http') return http.createServer(onHttp);
  const tls = { key: readFileSync(`${LAB_TLS}/tls.key`), cert: readFileSync(`${LAB_TLS}/tls.crt`) };
  return https.createServer(tls, onHttp);
}

function listen(): void {
  createServer().listen(Number(PORT), BIND, () => console.log(`listening on ${BIND}:${PORT}`));
}

function crash(missing: string): void {
  console.error(`fatal: ${missing} is not set`);
  process.exit(1);
}

function leak(megabytesPerSecond: number): void {
  setInterval(() => {
    if (held.length < MAX_LEAK_SECONDS) held.push(Buffer.alloc(megabytesPerSecond * 2 ** 20, 1));
  }, 1000);
}

process.on('SIGTERM', () => {
  if (TERM_EXIT !== 'ignore') process.exit(Number(TERM_EXIT));
});
if (REQUIRES && !process.env[REQUIRES]) crash(REQUIRES);
if (CRASH_AFTER_MS) setTimeout(crash, Number(CRASH_AFTER_MS), 'DATABASE_URL');
if (HOLD_MB) held.push(Buffer.alloc(Number(HOLD_MB) * 2 ** 20, 1));
// An array that nothing reads would be collected.
process.on('exit', () => held.splice(0));
if (LEAK_MB_PER_S) leak(Number(LEAK_MB_PER_S));
console.log('starting');
setTimeout(listen, Number(START_MS));
