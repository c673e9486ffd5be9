import { formatLatency, formatSeconds } from '../../../model/text/format';
import { GENEROUS_TIMEOUT_SECONDS } from '../../../model/probe/sizing';
import type { Fact, Facts } from '../../facts/fact';
import { failing, found, sharedTrouble, testOf } from '../../facts/queries';
import { outlastStall, raiseTimeout } from '../../remedies/wait-longer';
import type { Course } from '../../symptoms/course';
import type { Failure } from '../../symptoms/failure';
import type { CauseMatcher, Hypothesis, Support } from '../cause';
import { lateFailure, signsOfStall, silentTest, slowestResponse, timingOut } from '../slow-responses';

const WHEN: Record<Course['pattern'], string> = {
  'from-the-start': 'starting with the first attempt',
  'now-and-then': 'but only intermittently',
  'after-passing': 'after passing at first',
  unclear: 'and it is not known whether it ever passed',
};

const GRPC_HEALTH_PROBE = /grpc.health.probe/;
const OWN_LIMITS: [program: RegExp, flags: string][] = [
  [GRPC_HEALTH_PROBE, '-rpc-timeout and -connect-timeout, 1 s each by default'],
  [/curl/, '--max-time and --connect-timeout'],
  [/wget/, '--timeout'],
];

/** The command gave up by itself, before the kubelet would have. */
function ofCommand(facts: Facts, failure: Fact<'failure'>): Hypothesis {
  const command = failure.data.settings.exec?.command?.join(' ') ?? '';
  const flags = OWN_LIMITS.find(([program]) => program.test(command))?.[1];
  return {
    support: 'sign',
    for: found(
      failure,
      facts.find('line', (_, origin) => origin === 'event'),
    ),
    against: sharedTrouble(facts),
    summary: `The ${failure.data.probe} probe's command reaches its own time limit.`,
    advice: `Raising only the probe's timeout will not help. Raise the command's own limit${flags ? ` (${flags})` : ''}.`,
  };
}

/** This program dials for a second by default, so a kubelet that waits no longer cuts it off before it can say why. */
function mayBeRefusal({ settings, timing }: Failure): boolean {
  return GRPC_HEALTH_PROBE.test(settings.exec?.command?.join(' ') ?? '') && timing.timeoutSeconds <= 1;
}

function supportOf(facts: Facts, failure: Failure): Support {
  const { course, latest, trouble, timing, oftenRefused } = failure;
  if (course.pattern === 'now-and-then') return 'sign';
  if (course.pattern === 'after-passing')
    return trouble === 'restarting' && timing.failureThreshold === 1 ? 'sign' : 'fit';
  const quickInTest = slowestResponse(facts, failure) > 0;
  const starting = oftenRefused && trouble === 'restarting';
  return course.pattern === 'unclear' ||
    mayBeRefusal(failure) ||
    latest.signal.whileConnecting ||
    quickInTest ||
    starting
    ? 'fit'
    : 'sign';
}

/** Every stall has ended without a restart, and a longer timeout would multiply the time that a hang goes unnoticed. */
function absorbsStalls({ trouble, timing }: Failure): boolean {
  return trouble === 'flapping' && timing.timeoutSeconds >= GENEROUS_TIMEOUT_SECONDS;
}

function ofKubelet(facts: Facts, failure: Fact<'failure'>): Hypothesis {
  const { probe, course, settings, timing } = failure.data;
  const limit = formatSeconds(timing.timeoutSeconds);
  const slowest = slowestResponse(facts, failure.data);
  const cpu = facts.find('scarce-cpu');
  const starved = cpu && cpu.data.how !== 'request' && timing.timeoutSeconds >= GENEROUS_TIMEOUT_SECONDS;
  const common = {
    remedy: starved ? null : raiseTimeout(facts, failure.data, slowest),
    advice:
      cpu &&
      (starved
        ? 'A longer timeout will not make up for too little CPU. Raise the CPU limit.'
        : 'The container may need more CPU instead.'),
    mayLack: 'cpu' as const,
  };
  if (slowest > timing.timeoutSeconds) {
    const took = formatLatency(slowest);
    const summary = `${settings.exec ? `The command takes up to ${took}` : `The app takes up to ${took} to respond`}, but the ${probe} probe times out after ${limit}.`;
    const against = sharedTrouble(facts);
    return { ...common, support: 'proof', for: found(failure, testOf(facts, failure.data), cpu), against, summary };
  }
  const support = supportOf(facts, failure.data);
  const test = !settings.tcpSocket && slowest === 0 ? 'Test the probe to measure the response time.' : undefined;
  return {
    ...common,
    support,
    for: found(failure, course.pattern === 'after-passing' ? signsOfStall(facts) : cpu),
    usual: course.pattern === 'unclear' || (course.pattern === 'from-the-start' && mayBeRefusal(failure.data)),
    against: found(
      sharedTrouble(facts),
      course.pattern !== 'now-and-then' && (silentTest(facts, failure.data) ?? lateFailure(facts, failure.data)),
    ),
    summary: `The ${probe} probe times out after ${limit}, ${WHEN[course.pattern]}.`,
    experiment: common.advice ? test : undefined,
    advice: common.advice ?? test,
    ...(absorbsStalls(failure.data) &&
      !starved && {
        remedy: null,
        advice: 'The app stalls now and then, and recovers by itself. Tune shows how close that comes to a restart.',
      }),
  };
}

export const timeout: CauseMatcher = {
  id: 'timeout',
  blames: 'probe',
  transient: true,
  curedBy: ['patience', 'handler'],
  match(facts) {
    const failure = timingOut(facts);
    if (failure) return (failure.data.response.output ? ofCommand : ofKubelet)(facts, failure);

    const busy = failing(facts, 'busy');
    if (busy) {
      const summary = `The app reports that it is busy for longer than the ${busy.data.probe} probe allows.`;
      const line = facts.find('line', ({ means }) => means === 'busy');
      return { support: 'sign', for: found(busy, line), summary, remedy: outlastStall(facts, busy.data) };
    }
    // Before Kubernetes 1.23, and with some runtimes since, a command that timed out is reported with no output.
    const wordless = facts.find(
      'failure',
      ({ response, course }) => response.output?.text === '' && course.pattern === 'now-and-then',
    );
    const hidden = failing(facts, 'hidden');
    const doubtful = wordless ?? hidden;
    if (!doubtful || (hidden && testOf(facts, hidden.data))) return null;
    return { support: 'fit', for: [doubtful], summary: `The ${doubtful.data.probe} probe may be timing out.` };
  },
};
