import { describeHandler } from '../../model/probe/describe-probe';
import { formatLatency, listOf, truncate } from '../../model/text/format';
import { maskProbes } from '../../model/masking/masking';
import { MASKED } from '../../model/masking/placeholder';
import { maskPath } from '../../model/masking/secrets';
import { isMeshProxy } from '../../model/kubernetes/mesh';
import {
  handlerOf,
  handlerTypeOf,
  portOf,
  PROBE_TYPES,
  sameHandler,
  timingOf,
  withHandler,
  type Handlers,
  type Probe,
  type ProbeType,
} from '../../model/probe/probe';
import { editBetween } from '../../model/probe/probe-edit';
import { passes, type ProbeTest } from '../../model/probe/probe-test';
import { isHttp, protocolProblem } from '../../model/probe/test-endpoint';
import type { Port } from '../../model/kubernetes/records';
import type { Remedy } from '../../model/api/verdict';
import type { Facts } from '../facts/fact';
import { provenElsewhere, workingSiblings } from '../facts/queries';
import type { Failure } from '../symptoms/failure';
import { asTrial } from './trial';

// Remedies that change what a probe calls. Each changes every probe of the container that has the same mistake.

interface Repointing {
  label: string;
  reasoning: string;
  /** Which of the container's probes share the fault. By default, those with the very same handler. */
  shares?(probe: Probe): boolean;
  handler(probe: Probe): Handlers;
  /** What the probes will do, where what they call does not show it. */
  outcome?: string;
  /** The slowest that the new endpoint was seen to respond. */
  seconds?: number;
  workaround?: boolean;
}

export function onSamePort({ observation }: Facts, { port }: Failure, probe: Probe): boolean {
  return portOf(probe, observation.container.spec.ports) === port;
}

export function repoint({ observation }: Facts, failure: Failure, how: Repointing): Remedy | null {
  const { spec } = observation.container;
  const { label, reasoning, workaround = false, seconds = 0 } = how;
  const shares = how.shares ?? ((probe: Probe): boolean => sameHandler(probe, failure.settings));
  const masked = maskProbes(spec.probes);
  const changed = PROBE_TYPES.flatMap((type): [ProbeType, Probe, Probe][] => {
    const [probe, shown] = [spec.probes[type], masked[type]];
    if (!probe || !shown || !shares(probe)) return [];
    const next = withHandler(shown, how.handler(shown));
    if (2 * seconds > (timingOf(probe)?.timeoutSeconds ?? Infinity)) next.timeoutSeconds = Math.ceil(2 * seconds);
    return [[type, shown, next]];
  });
  // The template may have been fixed already, with only an old pod left to fail.
  const main = changed.find(([type]) => type === failure.probe);
  if (!main || sameHandler(main[1], main[2])) return null;

  const who = `The ${listOf(changed.map(([type]) => type))} ${changed.length > 1 ? 'probes' : 'probe'} will`;
  const slower =
    main[2].timeoutSeconds === main[1].timeoutSeconds
      ? ''
      : `, and wait ${main[2].timeoutSeconds} s because the test took ${formatLatency(seconds)}`;
  return {
    probes: Object.fromEntries(changed.map(([type, before, after]) => [type, editBetween(before, after)])),
    label: truncate(label, 55),
    effect: workaround
      ? 'This is a workaround: the probe checks only that the port is open, so a hung app passes.'
      : `${who} ${how.outcome ?? `call ${truncate(describeHandler(main[2], spec.ports), 80)}`}${slower}.`,
    reasoning,
    workaround,
  };
}

/** By name where it has one, so that the probe follows the port if that moves again. */
function portValue(port: number, ports: Port[], byName: boolean): number | string {
  return (byName && ports.find((declared) => declared.port === port)?.name) || port;
}

export function switchPort(facts: Facts, failure: Failure, port: number, reasoning: string): Remedy | null {
  const { ports } = facts.observation.container.spec;
  const written = (probe: Probe): unknown => (probe.httpGet ?? probe.tcpSocket ?? probe.grpc)?.port;
  return repoint(facts, failure, {
    label: `Use port ${port} instead of ${written(failure.settings)}`,
    reasoning,
    shares: (probe) =>
      !probe.exec && (portOf(probe, ports) ?? written(probe)) === (failure.port ?? written(failure.settings)),
    handler(probe) {
      const type = handlerTypeOf(probe) ?? 'httpGet';
      return { [type]: { ...probe[type], port: portValue(port, ports, type !== 'grpc') } };
    },
  });
}

export function switchScheme(facts: Facts, failure: Failure, reasoning: string): Remedy | null {
  // The API server takes HTTP/2 only in plain text.
  if (protocolProblem(failure.settings)) return null;
  const from = failure.settings.httpGet?.scheme || 'HTTP';
  const scheme = from === 'HTTP' ? 'HTTPS' : 'HTTP';
  return repoint(facts, failure, {
    label: `Use ${scheme} instead of ${from}`,
    reasoning,
    shares: (probe) =>
      Boolean(probe.httpGet) && (probe.httpGet?.scheme || 'HTTP') === from && onSamePort(facts, failure, probe),
    handler: ({ httpGet }) => ({ httpGet: { ...httpGet, scheme } }),
  });
}

function slowestOf({ samples }: ProbeTest): number {
  return Math.max(...samples.filter(passes).map(({ seconds }) => Number(seconds.toFixed(1))));
}

/** Points the probe at an endpoint that passed a test. */
export function adoptTested(facts: Facts, failure: Failure): Remedy | null {
  const test = provenElsewhere(facts, failure)?.data;
  if (!test) return null;
  const { ports } = facts.observation.container.spec;
  const { endpoint, route } = test;
  // A path with a secret in it would have to go through the browser.
  if (endpoint.scheme !== 'gRPC' && (!isHttp(endpoint) || maskPath(endpoint.path).includes(MASKED))) return null;
  const handler = (probe: Probe): Handlers => {
    if (endpoint.scheme === 'gRPC') {
      const { port, service, tls } = endpoint;
      return { grpc: { ...probe.grpc, port, service, mode: tls ? 'TLS' : undefined } };
    }
    const { scheme, port, path } = endpoint;
    const kept = probe.httpGet && portOf(probe, ports) === port ? probe.httpGet.port : undefined;
    return {
      httpGet: { ...probe.httpGet, protocol: undefined, scheme, path, port: kept ?? portValue(port, ports, true) },
    };
  };
  const mayBeLocal = route === 'portforward' && endpoint.port !== failure.port;
  const remedy = repoint(facts, failure, {
    label: `Use ${describeHandler(handler({}), ports)}`,
    reasoning: `This endpoint passed your test${mayBeLocal ? ", but on the pod's loopback, which the kubelet does not use" : ''}.`,
    handler,
    seconds: slowestOf(test),
  });
  return remedy && mayBeLocal ? asTrial(remedy) : remedy;
}

export function adoptSibling(facts: Facts, failure: Failure, type: ProbeType): Remedy | null {
  const handler = handlerOf(maskProbes(facts.observation.container.spec.probes)[type] ?? {});
  return repoint(facts, failure, {
    label: `Copy the ${type} probe's handler`,
    reasoning: `The ${type} probe uses this handler and does not fail in this way.`,
    handler: () => handler,
  });
}

/** A new path or handler comes from a test that passed, or from a sibling probe. It is never guessed. */
export function adoptKnownGood(facts: Facts, failure: Failure): Remedy | null {
  const [sibling] = workingSiblings(facts, failure).find(([, probe]) => !probe.tcpSocket) ?? [];
  return adoptTested(facts, failure) ?? (sibling ? adoptSibling(facts, failure, sibling) : null);
}

export function switchToGrpc(facts: Facts, failure: Failure): Remedy | null {
  const { port } = failure;
  const reasoning = 'The server uses HTTP/2. It is not known yet whether it has the gRPC health service.';
  const remedy =
    port &&
    repoint(facts, failure, { label: 'Use gRPC instead of HTTP', reasoning, handler: () => ({ grpc: { port } }) });
  return remedy ? asTrial(remedy) : null;
}

export function weakenToTcp(facts: Facts, failure: Failure): Remedy | null {
  const { replica } = failure;
  const { ports } = facts.observation.container.spec;
  const number = failure.port ?? (ports.length === 1 ? ports[0]?.port : undefined);
  // A mesh's proxy takes every connection, so the check would pass with the app dead.
  if (!number || replica.pod.spec.containers.some(isMeshProxy) || replica.spec.meshed) return null;
  return repoint(facts, failure, {
    label: 'Work around with a TCP check',
    reasoning: 'The app responds on this port, so a TCP check passes. A full fix needs a change in the app.',
    handler: ({ httpGet }) => ({ tcpSocket: { port: portValue(number, ports, true), host: httpGet?.host } }),
    workaround: true,
  });
}
