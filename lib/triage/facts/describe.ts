import { describeHandler } from '../../model/probe/describe-probe';
import { countOf, formatSeconds, formatWindow, listOf, truncate } from '../../model/text/format';
import { formatMemory } from '../../model/kubernetes/quantity';
import { maskProbes } from '../../model/masking/masking';
import { timingOf } from '../../model/probe/probe';
import { describeSamples } from '../../model/probe/describe-samples';
import { describeEndpoint } from '../../model/probe/test-endpoint';
import { killWindow } from '../../model/probe/timing';
import { describeEnding } from '../../model/api/verdict';
import type { ResponseKind } from '../symptoms/probe-response';
import { lifetimeOf } from '../symptoms/ending';
import { totalOf } from '../symptoms/events';
import type { Failure } from '../symptoms/failure';
import { describeDelay } from '../symptoms/oom-kills';
import type { Fact } from './fact';

/** A command may be a whole script. */
const MAX_ENDPOINT_LENGTH = 120;

const RESPONSE_LABELS: Record<ResponseKind, string> = {
  refused: 'connection refused',
  timeout: 'timeout',
  closed: 'connection closed',
  unreachable: 'unreachable',
  tls: 'TLS error',
  'not-http': 'a response in another protocol',
  redirect: 'redirect',
  'no-such-path': 'no such service',
  'bad-request': 'bad request',
  login: 'login refused',
  loading: 'still loading',
  unavailable: 'NOT_SERVING',
  busy: 'busy',
  negative: 'command failed',
  'no-health-service': 'no gRPC health service',
  'broken-command': 'command cannot run',
  error: 'runtime error',
  hidden: 'HTTP 500',
};

export function describeResponse({ response: { kind, status } }: Failure): string {
  return status ? `HTTP ${status}` : RESPONSE_LABELS[kind];
}

function ofFailure(failure: Failure): string[] {
  const { probe, settings, latest, events, response, replica } = failure;
  const handler = describeHandler(maskProbes({ [probe]: settings })[probe] ?? {}, replica.spec.ports);
  const verb = { failed: 'failed', errored: 'could not run', warning: 'passed with a warning' }[latest.signal.result];
  const proxied =
    response.status && response.status > 500 && (response.kind === 'refused' || response.kind === 'timeout');
  return [
    `The ${probe} probe, ${handler}, ${verb} at least ${countOf(totalOf(events), 'time')} in ${replica.pod.ref.name}: ${describeResponse(failure)}.`,
    ...(response.kind === 'hidden'
      ? ["Istio's agent runs this probe. It also returns HTTP 500 when the app refuses the connection or is too slow."]
      : []),
    ...(proxied ? ['Linkerd returns this status when its proxy cannot connect to the app.'] : []),
  ];
}

function ofEnding({ data, subject }: Fact<'ending'>): string[] {
  const lifetime = lifetimeOf(data.termination);
  const after = lifetime === null ? '' : ` after ${formatSeconds(lifetime)}`;
  const probes = subject?.spec.probes;
  const timing =
    data.by === 'startup' ? probes?.startup : data.by === 'liveness' && !probes?.startup && probes?.liveness;
  const known = timingOf(timing || null);
  const window = known && { earliest: killWindow(known, 'refusal').earliest, latest: killWindow(known, 'hang').latest };
  return [
    `Last instance: ${describeEnding(data)}${after}, with exit code ${data.termination.exitCode}.`,
    ...(window ? [`An app that never passes this probe is killed after ${formatWindow(window)}.`] : []),
    ...(data.carried
      ? ['The kubelet killed this instance early, because it also counted failures of earlier instances.']
      : []),
  ];
}

function ofCallee({ ref, how, state, callersFailing }: Fact<'callee'>['data']): string {
  const lead = how === 'named' ? "The container's env or args name the Service of" : 'The failed call goes to';
  const states = {
    healthy: 'looks healthy',
    restored: 'was down and is running again',
    troubled: 'is also failing',
    down: 'is down',
    empty: 'is scaled to zero',
  };
  const others =
    callersFailing > 0 ? ` ${countOf(callersFailing, 'other caller')} started to fail at the same time.` : '';
  return `${lead} ${ref.kind} ${ref.name}, which ${states[state]}.${others}`;
}

function ofCpu(cpu: Fact<'scarce-cpu'>['data']): string {
  if (cpu.how === 'throttled')
    return `The container was throttled in ${Math.round(cpu.share * 100)}% of recent CPU periods.`;
  return cpu.how === 'limit'
    ? `The CPU limit of ${cpu.quantity} is low, and throttling makes an app slow to start and to respond.`
    : `The CPU request of ${cpu.quantity} is low, so the container gets little CPU on a busy node.`;
}

function ofTest({ endpoint, route, samples }: Fact<'test'>['data']): string {
  const where = route === 'portforward' ? " on the pod's loopback" : '';
  return `Test of ${truncate(describeEndpoint(endpoint), MAX_ENDPOINT_LENGTH)}${where}: ${describeSamples(samples)}.`;
}

/** A fact in sentences. They quote no log or event, since they go into tickets. */
export function describeFact(fact: Fact): string[] {
  switch (fact.kind) {
    case 'failure':
      return ofFailure(fact.data);
    case 'ending':
      return ofEnding(fact);
    case 'usual-ending':
      return [`Most earlier instances: ${describeEnding({ by: fact.data.by, certain: true })}.`];
    case 'pass': {
      const where = {
        pod: 'passes',
        replica: 'passes in another pod with the same template',
        earlier: 'has passed before',
      };
      return [`The ${fact.data.probe} probe ${where[fact.data.where]}.`];
    }
    case 'obstacle':
      return [
        `${fact.subject ? `Pod ${fact.subject.pod.ref.name}` : "The workload's controller"}: ${fact.data.reason}.`,
      ];
    case 'listeners': {
      const ports = [...new Set(fact.data.map(({ port }) => String(port)))];
      return [
        ports.length > 0
          ? `The log shows that the app listens on port ${listOf(ports)}.`
          : 'The log does not show that the app started to listen.',
      ];
    }
    case 'test':
      return [ofTest(fact.data)];
    case 'start':
      return [`An earlier successful startup took up to ${formatSeconds(fact.data.seconds)}.`];
    case 'scarce-cpu':
      return [ofCpu(fact.data)];
    case 'leak':
      return [describeDelay(fact.data.lower, fact.data.higher)];
    case 'memory-use':
      return [`The container uses ${formatMemory(fact.data.bytes)} of memory in ${fact.subject?.pod.ref.name}.`];
    case 'node-memory':
      return [`Node ${fact.data.node} reports MemoryPressure.`];
    case 'node':
      return [`Node ${fact.data.name} reports ${listOf(fact.data.pressures)}.`];
    case 'neighbours':
      return [
        `${countOf(fact.data.others, 'other workload')} on node ${fact.data.node} started to fail at the same time. Their replicas on other nodes are healthy.`,
      ];
    case 'callee':
      return [ofCallee(fact.data)];
    case 'simultaneous':
      return [`${countOf(fact.data.others, 'other workload')} started to fail within about a minute of this one.`];
    // The verdict has a field of its own for each of these.
    case 'line':
    case 'rollout':
      return [];
  }
}
