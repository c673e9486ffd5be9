import type { Port } from '../kubernetes/records';
import { hideInProbe } from '../masking/masking';
import { MASKED } from '../masking/placeholder';
import { maskPath } from '../masking/secrets';
import { describeHandler } from './describe-probe';
import { portOf, type Handlers, type HttpHeader, type Probe } from './probe';

export interface HttpEndpoint {
  scheme: 'HTTP' | 'HTTPS';
  port: number;
  path: string;
}

export interface GrpcEndpoint {
  scheme: 'gRPC';
  port: number;
  service: string;
  tls: boolean;
}

export type PortEndpoint = HttpEndpoint | GrpcEndpoint | { scheme: 'TCP'; port: number };

/** What a test calls or runs, inside one pod. A command is as the probe has it, with no variable expanded. */
export type Endpoint = PortEndpoint | { scheme: 'exec'; port: null; command: string[] };

export function isHttp(endpoint: Endpoint | null): endpoint is HttpEndpoint {
  return endpoint?.scheme === 'HTTP' || endpoint?.scheme === 'HTTPS';
}

/** The API server would act on these itself, or they belong to one hop alone. */
const NOT_RELAYED =
  /^(authorization|host|impersonate-.*|x-remote-.*|proxy-.*|connection|upgrade|te|expect|transfer-encoding|content-length)$/i;

export function isRelayed({ name, value }: HttpHeader): boolean {
  return !NOT_RELAYED.test(name) && /^[\t -~]*$/.test(value);
}

/** Why an HTTP probe cannot be tested, or null if it can. */
export function protocolProblem({ httpGet }: Probe): string | null {
  if ((httpGet?.protocol ?? 'HTTP1') === 'HTTP1') return null;
  return `A probe with protocol ${httpGet?.protocol} cannot be tested: a test sends only HTTP/1.1.`;
}

/** Where a probe goes, or would go on another port. Null for HTTP/2, and where the port has no number. */
export function endpointOf(probe: Probe, ports: Port[], port = portOf(probe, ports)): Endpoint | null {
  const { httpGet, grpc, exec } = probe;
  if (exec) return { scheme: 'exec', port: null, command: exec.command ?? [] };
  if (port === null || protocolProblem(probe)) return null;
  if (grpc) return { scheme: 'gRPC', port, service: grpc.service ?? '', tls: grpc.mode === 'TLS' };
  if (!httpGet) return probe.tcpSocket ? { scheme: 'TCP', port } : null;
  return {
    scheme: httpGet.scheme === 'HTTPS' ? 'HTTPS' : 'HTTP',
    port,
    path: (httpGet.path ?? '').replace(/^\/?/, '/'),
  };
}

export function maskEndpoint(endpoint: Endpoint): Endpoint {
  if (isHttp(endpoint)) return { ...endpoint, path: maskPath(endpoint.path) };
  if (endpoint.scheme !== 'exec') return endpoint;
  return { ...endpoint, command: hideInProbe({ exec: endpoint }, () => MASKED).exec?.command ?? [] };
}

function handlerFor(endpoint: Endpoint): Handlers {
  if (endpoint.scheme === 'exec') return { exec: endpoint };
  if (endpoint.scheme === 'gRPC') return { grpc: { ...endpoint, mode: endpoint.tls ? 'TLS' : undefined } };
  return endpoint.scheme === 'TCP' ? { tcpSocket: endpoint } : { httpGet: endpoint };
}

export function describeEndpoint(endpoint: Endpoint): string {
  return describeHandler(handlerFor(maskEndpoint(endpoint)));
}

const MAX_DECODINGS = 4;

/** Why a path may not be tested. Through the API server's proxy, a dot segment would lead out of the pod. */
export function testPathProblem(path: string): string | null {
  if (!/^\/[!-~]*$/.test(path) || path.includes('#'))
    return 'must start with /, and contain no space, # or non-ASCII character';
  let decoded = path.split('?')[0] ?? '';
  for (let round = 0; round <= MAX_DECODINGS; round++) {
    if (/(^|[/\\])\.\.?([/\\;?#]|$)/.test(decoded)) return 'must not contain a . or .. segment, encoded or not';
    if (/[\\\p{Cc}]/u.test(decoded)) return 'must not contain a backslash or a control character';
    if (decoded.includes('//')) return 'must not contain //, which the API server would not forward unchanged';
    const next = decoded.replace(/%([0-9a-f]{2})/gi, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
    if (next === decoded)
      return /%(?![0-9a-f]{2})/i.test(path.split('?')[0] ?? '')
        ? 'has a % that is not followed by two hex digits'
        : null;
    decoded = next;
  }
  return 'is percent-encoded too many times';
}
