import { request, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import type { Duplex } from 'node:stream';
import type { HttpHeader } from '../../../model/probe/probe';
import type { PodCall, PodReply } from '../../source';

/** Go's client, and so the kubelet, takes any other 3xx as final. */
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
/** Some apps let the kubelet in where they turn others away, and know it by this name. */
export const USER_AGENT = 'kube-probe/probedeck';
/** Go's client sets these itself. */
const OWN_HEADER = /^(?:host|content-length|transfer-encoding)$/i;

export function probeHeaders(headers: HttpHeader[]): OutgoingHttpHeaders {
  const sent: Record<string, string[]> = Object.create(null) as Record<string, string[]>;
  for (const { name, value } of headers) (sent[name.toLowerCase()] ??= []).push(value);
  return { 'user-agent': USER_AGENT, accept: '*/*', ...sent };
}

export function redirectOf({ statusCode = 0, headers }: IncomingMessage): string | undefined {
  return (REDIRECT_STATUSES.includes(statusCode) && headers.location) || undefined;
}

/** One request on a connection that is open already. The body is not read. */
export function requestOver(
  connection: Duplex,
  { endpoint, headers, host }: PodCall,
): Promise<Pick<PodReply, 'result' | 'status' | 'location'>> {
  // Go sends a value as UTF-8, and Node as Latin-1.
  const encoded = headers.map(({ name, value }) => ({ name, value: Buffer.from(value).toString('latin1') }));
  const sent = { ...probeHeaders(encoded.filter(({ name }) => !OWN_HEADER.test(name))), host };
  return new Promise((resolve, reject) => {
    request({ createConnection: () => connection, path: endpoint.path, headers: sent }, (response) => {
      resolve({ result: 'answered', status: response.statusCode ?? 0, location: redirectOf(response) });
    })
      .on('error', reject)
      .end();
  });
}
