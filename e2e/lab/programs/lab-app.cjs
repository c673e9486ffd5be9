// A workload that misbehaves on request, set through its environment.
const http = require('node:http');
const https = require('node:https');
const http2 = require('node:http2');
const fs = require('node:fs');

const {
  PORT = 8080,
  BIND = process.env.POD_IP,
  PROTOCOL = 'http', // http, https, grpc, or grpc-bare (no health service)
  HEALTH_PATH = '/healthz',
  STATUS = 200, // for grpc, anything else means NOT_SERVING
  START_MS = 0, // before it listens
  DELAY_MS = '0', // before each answer; a list such as 20,20,1500 repeats
  HANG_AFTER_MS, // then it accepts connections and never answers
  CRASH_AFTER_MS, // then it exits with 1
  LEAK_MB_PER_S,
  TERM_EXIT = 143, // its exit code on SIGTERM, or "ignore"
  LAB_TLS,
} = process.env;

process.on('SIGTERM', () => TERM_EXIT === 'ignore' || process.exit(+TERM_EXIT));
if (CRASH_AFTER_MS) {
  setTimeout(() => {
    console.error('fatal: DATABASE_URL is not set');
    process.exit(1);
  }, +CRASH_AFTER_MS);
}
const leaked = [];
if (LEAK_MB_PER_S) setInterval(() => leaked.length < 30 && leaked.push(Buffer.alloc(LEAK_MB_PER_S * 2 ** 20, 1)), 1000);

const delays = DELAY_MS.split(',').map(Number);
let answers = 0;
function answer(send) {
  if (HANG_AFTER_MS && performance.now() > +HANG_AFTER_MS) return;
  setTimeout(send, delays[answers++ % delays.length]);
}

function onHttp(request, response) {
  answer(() => response.writeHead(request.url === HEALTH_PATH ? +STATUS : 404).end());
}

function onGrpc(request, response) {
  request.resume();
  answer(() => {
    const implemented = PROTOCOL === 'grpc';
    response.writeHead(200, { 'content-type': 'application/grpc' });
    response.addTrailers({ 'grpc-status': implemented ? '0' : '12' });
    response.end(implemented ? Buffer.from([0, 0, 0, 0, 2, 8, +STATUS === 200 ? 1 : 2]) : '');
  });
}

function createServer() {
  if (PROTOCOL.startsWith('grpc')) return http2.createServer(onGrpc);
  if (PROTOCOL === 'http') return http.createServer(onHttp);
  const [key, cert] = ['key', 'crt'].map((kind) => fs.readFileSync(`${LAB_TLS}/tls.${kind}`));
  return https.createServer({ key, cert }, onHttp);
}

console.log('starting');
setTimeout(() => createServer().listen(+PORT, BIND, () => console.log(`listening on ${BIND}:${PORT}`)), +START_MS);
