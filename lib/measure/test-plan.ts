import { ProbedeckError } from '../model/api/errors';
import { listOf } from '../model/text/format';
import { sameJson } from '../model/collections/json';
import { portOf, timingOf, type HttpHeader, type Probe } from '../model/probe/probe';
import {
  endpointOf,
  protocolProblem,
  testPathProblem,
  type Endpoint,
  type HttpEndpoint,
} from '../model/probe/test-endpoint';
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

function httpEndpoint(probe: Probe, ports: Port[], request: TestRequest): HttpEndpoint {
  const { httpGet } = probe;
  const path = request.path ?? httpGet?.path?.replace(/^\/?/, '/') ?? '/';
  const problem = path.includes('[masked') ? 'contains a masked value: type the real one' : testPathProblem(path);
  if (problem) throw refusal(`The path ${problem}.`);
  const scheme = request.scheme ?? (httpGet?.scheme === 'HTTPS' ? 'HTTPS' : 'HTTP');
  return { scheme, port: choosePort(probe, ports, request.port), path };
}

/** A path makes it an HTTP test, whatever the probe's handler. A command comes only from the pod's own probe. */
function chooseEndpoint(probe: Probe, ports: Port[], request: TestRequest): Endpoint {
  if (probe.httpGet || request.path !== undefined) return httpEndpoint(probe, ports, request);
  if (request.scheme || (probe.exec && request.port !== undefined))
    throw refusal('Enter a path to test with HTTP. Without one, the test uses the handler of the probe.');
  const endpoint = endpointOf(probe, ports, probe.exec ? null : choosePort(probe, ports, request.port));
  if (!endpoint) throw refusal("The pod does not show this probe's handler. Enter a path to test with HTTP instead.");
  return endpoint;
}

/** `replicas` come in the order of preference. Throws where no test can say anything about the probe. */
export function planTest(replicas: Replica[], request: TestRequest): TestPlan {
  const replica = chooseReplica(replicas, request.pod);
  const { probes, ports } = replica.spec;
  const probe = probes[request.probe];
  if (!probe) throw refusal(`${replica.pod.ref.name} has no ${request.probe} probe.`);
  const unsupported = protocolProblem(probe);
  if (unsupported) throw refusal(unsupported);
  const host = (probe.httpGet ?? probe.tcpSocket)?.host;
  if (host && host !== replica.pod.ip) {
    throw refusal(`This probe calls ${host}, but a test can only call the pod itself.`);
  }

  const endpoint = chooseEndpoint(probe, ports, request);
  const { timeoutSeconds = 0, initialDelaySeconds = 0 } = timingOf(probe) ?? {};
  return {
    replica,
    endpoint,
    asProbed: sameJson(endpoint, endpointOf(probe, ports)),
    allowedPorts: allowedPortsOf(probe, ports),
    headers: probe.httpGet?.httpHeaders ?? [],
    deadlineSeconds: Math.min(DEADLINE_SECONDS.longest, Math.max(DEADLINE_SECONDS.shortest, 3 * timeoutSeconds)),
    initialDelaySeconds,
  };
}
