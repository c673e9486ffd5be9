import { describeHandler } from '../../model/describe-probe';
import { formatLatency, listOf, truncate } from '../../model/format';
import { maskProbes } from '../../model/masking';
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
} from '../../model/probe';
import { editBetween } from '../../model/probe-edit';
import { passes, type ProbeTest } from '../../model/probe-test';
import type { Port } from '../../model/records';
import type { Remedy } from '../../model/verdict';
import type { Evidence, Fault } from '../evidence';
import { provenElsewhere, soundSiblings } from '../findings';

// Remedies that change what a probe calls. Each changes every probe of the container that has the same mistake.

interface Repointing {
  label: string;
  reasoning: string;
  /** Which of the container's probes share the fault. By default, those with the very same handler. */
  shares?(probe: Probe): boolean;
  handler(probe: Probe): Handlers;
  /** The slowest that the new endpoint was seen to answer. */
  seconds?: number;
  workaround?: boolean;
}

function repoint({ container: { spec } }: Evidence, fault: Fault, how: Repointing): Remedy | null {
  const { label, reasoning, workaround = false, seconds = 0 } = how;
  const shares = how.shares ?? ((probe: Probe): boolean => sameHandler(probe, fault.settings));
  const masked = maskProbes(spec.probes);
  const changed = PROBE_TYPES.flatMap((type): [ProbeType, Probe, Probe][] => {
    const [probe, shown] = [spec.probes[type], masked[type]];
    if (!probe || !shown || !shares(probe)) return [];
    const next = withHandler(shown, how.handler(shown));
    if (2 * seconds > (timingOf(probe)?.timeoutSeconds ?? Infinity)) next.timeoutSeconds = Math.ceil(2 * seconds);
    return [[type, shown, next]];
  });
  // The template may have been mended already, with only an old pod left to fail.
  const main = changed.find(([type]) => type === fault.probe);
  if (!main || sameHandler(main[1], main[2])) return null;

  const who = `The ${listOf(changed.map(([type]) => type))} ${changed.length > 1 ? 'probes' : 'probe'} will call`;
  const slower =
    main[2].timeoutSeconds === main[1].timeoutSeconds
      ? ''
      : `, and wait ${main[2].timeoutSeconds} s as it took ${formatLatency(seconds)}`;
  return {
    probes: Object.fromEntries(changed.map(([type, before, after]) => [type, editBetween(before, after)])),
    label: truncate(label, 40),
    effect: workaround
      ? 'A workaround: it checks only that the port is open, so a hung app passes.'
      : `${who} ${truncate(describeHandler(main[2]), 80)}${slower}.`,
    reasoning,
    workaround,
  };
}

/** By name where it has one, so that the probe follows the port if that moves again. */
function portValue(port: number, ports: Port[], byName: boolean): number | string {
  return (byName && ports.find((declared) => declared.port === port)?.name) || port;
}

export function switchPort(evidence: Evidence, fault: Fault, port: number, reasoning: string): Remedy | null {
  const { ports } = evidence.container.spec;
  const written = (probe: Probe): unknown => (probe.httpGet ?? probe.tcpSocket ?? probe.grpc)?.port;
  return repoint(evidence, fault, {
    label: `Probe port ${port}, not ${written(fault.settings)}`,
    reasoning,
    shares: (probe) =>
      !probe.exec && (portOf(probe, ports) ?? written(probe)) === (fault.port ?? written(fault.settings)),
    handler(probe) {
      const type = handlerTypeOf(probe) ?? 'httpGet';
      return { [type]: { ...probe[type], port: portValue(port, ports, type !== 'grpc') } };
    },
  });
}

export function switchScheme(evidence: Evidence, fault: Fault, reasoning: string): Remedy | null {
  const from = fault.settings.httpGet?.scheme || 'HTTP';
  const scheme = from === 'HTTP' ? 'HTTPS' : 'HTTP';
  const { ports } = evidence.container.spec;
  return repoint(evidence, fault, {
    label: `Probe with ${scheme}, not ${from}`,
    reasoning,
    shares: (probe) =>
      Boolean(probe.httpGet) && (probe.httpGet?.scheme || 'HTTP') === from && portOf(probe, ports) === fault.port,
    handler: ({ httpGet }) => ({ httpGet: { ...httpGet, scheme } }),
  });
}

function slowestOf({ samples }: ProbeTest): number {
  return Math.max(...samples.filter(passes).map(({ seconds }) => Number(seconds.toFixed(1))));
}

/** Points the probe at an endpoint that passed a test. */
export function adoptTested(evidence: Evidence, fault: Fault): Remedy | null {
  const test = provenElsewhere(evidence, fault);
  if (!test) return null;
  const { ports } = evidence.container.spec;
  const { scheme, port, path } = test.endpoint;
  const handler = (probe: Probe): Handlers => {
    const kept = probe.httpGet && portOf(probe, ports) === port ? probe.httpGet.port : undefined;
    return { httpGet: { ...probe.httpGet, scheme, path, port: kept ?? portValue(port, ports, true) } };
  };
  const shown = maskProbes({ liveness: handler({}) }).liveness;
  // A path with a secret in it would have to go through the browser.
  if (shown.httpGet?.path !== path) return null;
  return repoint(evidence, fault, {
    label: `Probe ${describeHandler(shown)}`,
    reasoning: 'It passed your test.',
    handler,
    seconds: slowestOf(test),
  });
}

/** A new path or handler comes from a test that passed, or from a sibling probe. It is never guessed. */
export function adoptKnownGood(evidence: Evidence, fault: Fault): Remedy | null {
  const tested = adoptTested(evidence, fault);
  const sibling = soundSiblings(evidence, fault).find(({ probe }) => !probe.tcpSocket);
  if (tested || !sibling) return tested;
  const handler = handlerOf(maskProbes(evidence.container.spec.probes)[sibling.type] ?? {});
  return repoint(evidence, fault, {
    label: `Probe as the ${sibling.type} probe does`,
    reasoning: `The ${sibling.type} probe calls it, and has no such failure.`,
    handler: () => handler,
  });
}

export function weakenToTcp(evidence: Evidence, fault: Fault): Remedy | null {
  if (fault.port === null || fault.replica.spec.meshed) return null;
  const port = portValue(fault.port, evidence.container.spec.ports, true);
  return repoint(evidence, fault, {
    label: 'Work around with a TCP check',
    reasoning: 'The app answers on this port, so a TCP check passes. The cure is in the app.',
    handler: ({ httpGet }) => ({ tcpSocket: { port, host: httpGet?.host } }),
    workaround: true,
  });
}
