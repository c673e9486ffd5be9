import { HANDLER_LABELS } from '../model/describe-probe';
import { ProbedeckError } from '../model/errors';
import { listOf } from '../model/format';
import { sameJson } from '../model/json';
import { handlerTypeOf, portOf, timingOf, type HttpHeader, type Probe } from '../model/probe';
import { endpointOf, isRelayed, testPathProblem, type Endpoint } from '../model/probe-test';
import { isActive, type Port } from '../model/records';
import type { TestRequest } from '../model/requests';
import type { Replica } from '../model/workload';

const DEADLINE_SECONDS = { shortest: 20, longest: 60 };

export interface TestPlan {
  replica: Replica;
  endpoint: Endpoint;
  asProbed: boolean;
  headers: HttpHeader[];
  deadlineSeconds: number;
  /** Until the container is this old the kubelet does not ask, so a refusal means nothing. */
  initialDelaySeconds: number;
  /** How the requests differ from the kubelet's. */
  note: string | null;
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

function choosePort(probe: Probe, ports: Port[], asked: TestRequest['port']): number {
  const own = portOf(probe, ports);
  const port = asked === undefined ? (own ?? ports[0]?.port) : portOf({ tcpSocket: { port: asked } }, ports);
  if (port && (port === own || ports.some((declared) => declared.port === port))) return port;
  const declared =
    ports.length > 0 ? `it declares ${listOf(ports.map((each) => String(each.port)))}` : 'it declares none';
  throw refusal(`A test goes only to the probe's port or to one that the container declares, and ${declared}.`);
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
      `${handler} probes cannot be tested: the API server relays only HTTP. Give a path to try HTTP in its place.`,
    );
  }
  if (httpGet?.host && httpGet.host !== replica.pod.ip) {
    throw refusal(`This probe calls ${httpGet.host}, and a test goes to the pod's own address alone.`);
  }

  const own = endpointOf(probe, ports);
  const path = request.path ?? httpGet?.path?.replace(/^\/?/, '/') ?? '/';
  const problem = path.includes('[masked') ? 'holds a masked value: type the real one' : testPathProblem(path);
  if (problem) throw refusal(`The path ${problem}.`);
  const scheme = request.scheme ?? (httpGet?.scheme === 'HTTPS' ? 'HTTPS' : 'HTTP');
  const endpoint: Endpoint = { scheme, port: choosePort(probe, ports, request.port), path };

  const headers = httpGet?.httpHeaders ?? [];
  const dropped = headers.filter((header) => !isRelayed(header)).map(({ name }) => name);
  const { timeoutSeconds = 0, initialDelaySeconds = 0 } = timingOf(probe) ?? {};
  return {
    replica,
    endpoint,
    asProbed: sameJson(endpoint, own),
    headers,
    deadlineSeconds: Math.min(DEADLINE_SECONDS.longest, Math.max(DEADLINE_SECONDS.shortest, 3 * timeoutSeconds)),
    initialDelaySeconds,
    note:
      dropped.length > 0
        ? `The API server does not pass on the probe's ${listOf(dropped)} header, so the app may answer otherwise.`
        : null,
  };
}
