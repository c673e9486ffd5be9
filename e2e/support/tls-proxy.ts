import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';

/** Browsers take any name under localhost for loopback, and Probedeck does not. */
const NAME = 'probedeck.localhost';
const SELF_SIGNED = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=${NAME}`;

/** Ends TLS on loopback, as an ingress would, and passes requests on to the origin that `target` gives. */
export async function startTlsProxy(target: () => string) {
  const pem = execFileSync('openssl', SELF_SIGNED.split(' '), { stdio: 'pipe' });
  const server = createServer({ key: pem, cert: pem }, (incoming, outgoing) => {
    const headers = { ...incoming.headers, 'x-forwarded-proto': 'https', 'x-forwarded-host': incoming.headers.host };
    const onward = request(target(), { path: incoming.url, method: incoming.method, headers }, (reply) =>
      pipeline(reply, outgoing.writeHead(reply.statusCode ?? 502, reply.headers), () => {}),
    );
    incoming.pipe(onward).on('error', () => outgoing.destroy());
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `https://${NAME}:${(server.address() as AddressInfo).port}`;
  return { url, stop: () => server.close().closeAllConnections() };
}
