import { HANDLER_LABELS } from '../model/probe/describe-probe';
import { ProbedeckError } from '../model/api/errors';
import { listOf } from '../model/text/format';
import { sameJson } from '../model/collections/json';
import { handlerTypeOf, portOf, timingOf, type HttpHeader, type Probe } from '../model/probe/probe';
import { endpointOf, isRelayed, protocolProblem, testPathProblem, type Endpoint } from '../model/probe/probe-test';
import { isActive, type Port } from '../model/kubernetes/records';
import type { TestRequest } from '../model/api/requests';
import type { Replica } from '../model/kubernetes/workload';

const DEADLINE_SECONDS = { shortest: 20, longest: 60 };

export interface TestPlan {
  replica: Replica;
  endpoint: Endpoint;
  asProbed: boolean;
  /** The probe's own and those that the container declares. A redirect is followed to no other. */
  allowedPorts: number[];
  headers: HttpHeader[];
  deadlineSeconds: number;
  /** Until the container is this old the kubelet does not ask, so a refusal means nothing. */
  initialDelaySeconds: number;
  /** How the requests differ from the kubelet's. */
  note: string;
}

function refusal(message: string): ProbedeckError {
  return new ProbedeckError('cannot-test', message);
}

function chooseReplica(replicas: Replica[], name: string | undefined): Replica {
  const replica = replicas.find(({ pod }) => isActive(pod) && (name === undefined ? pod.node : pod.ref.name === name));
  if (!replica)
    throw refusal(
      name === undefined ? 'This container has no pod to test.' : `This container has no running pod ${name}.`,
    );
  return replica;
}

function allowedPortsOf(probe: Probe, ports: Port[]): number[] {
  return [portOf(probe, ports), ...ports.map(({ port }) => port)].flatMap((port) => port || []);
}

function choosePort(probe: Probe, ports: Port[], asked: TestRequest['port']): number {
  const allowed = allowedPortsOf(probe, ports);
  const port = asked === undefined ? allowed[0] : portOf({ tcpSocket: { port: asked } }, ports);
  if (port && allowed.includes(port)) return port;
  const declared =
    ports.length > 0 ? `it declares ${listOf(ports.map((each) => String(each.port)))}` : 'it declares none';
  throw refusal(`A test can only call the probe's port or a port that the container declares, and ${declared}.`);
}

/** Host cannot be set: the API server passes on the one that it was called by, and gateways before it route by that. */
function describeDifferences(headers: HttpHeader[]): string {
  const dropped = headers.filter((header) => !isRelayed(header)).map(({ name }) => name);
  const lacks = dropped.length > 0 ? `, and does not get the probe's ${listOf(dropped)} header` : '';
  return `The app gets the API server's address as the Host header${lacks}, so it may respond differently to the kubelet.`;
}

/** `replicas` come in the order of preference. Throws where no test can say anything about the probe. */
export function planTest(replicas: Replica[], request: TestRequest): TestPlan {
  const replica = chooseReplica(replicas, request.pod);
  const { probes, ports } = replica.spec;
  const probe = probes[request.probe];
  if (!probe) throw refusal(`${replica.pod.ref.name} has no ${request.probe} probe.`);
  const { httpGet } = probe;
  if (!httpGet && request.path === undefined) {
    const handler = HANDLER_LABELS[handlerTypeOf(probe) ?? 'exec'];
    throw refusal(
      `${handler} probes cannot be tested: the API server relays only HTTP. Enter a path to test with HTTP instead.`,
    );
  }
  const unsupported = protocolProblem(probe);
  if (unsupported) throw refusal(unsupported);
  if (httpGet?.host && httpGet.host !== replica.pod.ip) {
    throw refusal(`This probe calls ${httpGet.host}, but a test can only call the pod's own address.`);
  }

  const own = endpointOf(probe, ports);
  const path = request.path ?? httpGet?.path?.replace(/^\/?/, '/') ?? '/';
  const problem = path.includes('[masked') ? 'contains a masked value: type the real one' : testPathProblem(path);
  if (problem) throw refusal(`The path ${problem}.`);
  const scheme = request.scheme ?? (httpGet?.scheme === 'HTTPS' ? 'HTTPS' : 'HTTP');
  const endpoint: Endpoint = { scheme, port: choosePort(probe, ports, request.port), path };

  const headers = httpGet?.httpHeaders ?? [];
  const { timeoutSeconds = 0, initialDelaySeconds = 0 } = timingOf(probe) ?? {};
  return {
    replica,
    endpoint,
    asProbed: sameJson(endpoint, own),
    allowedPorts: allowedPortsOf(probe, ports),
    headers,
    deadlineSeconds: Math.min(DEADLINE_SECONDS.longest, Math.max(DEADLINE_SECONDS.shortest, 3 * timeoutSeconds)),
    initialDelaySeconds,
    note: describeDifferences(headers),
  };
}
