import { formatLatency, formatSeconds } from '../../model/format';
import { timingOf } from '../../model/probe';
import type { Cause } from '../../model/verdict';
import type { Course } from '../course';
import type { CauseRule, Fault } from '../evidence';
import { passingSamples, timesOut } from '../findings';
import { raiseTimeout } from '../remedies/raise-timeout';

const WHEN: Record<Course['pattern'], string> = {
  'from-the-start': 'from the first attempt on',
  'now-and-then': 'now and then, and passes in between',
  'after-passing': 'after passing at first',
  unclear: 'and there is no telling whether it ever passed',
};

function alternatives({ course, latest, settings, trouble }: Fault): Cause[] {
  if (course.pattern === 'now-and-then') return [];
  if (latest.signal.whileConnecting)
    return settings.grpc ? ['wrong-port', 'slow-start', 'network'] : ['network', 'hang'];
  return trouble === 'restarting' ? ['hang', 'slow-start'] : ['hang'];
}

export const timeout: CauseRule = (evidence) => {
  const fault = evidence.faults.find((candidate) => timesOut(evidence, candidate));
  const timing = fault && timingOf(fault.settings);
  if (!fault || !timing) return null;
  const { probe, course, settings, latest } = fault;
  const limit = formatSeconds(timing.timeoutSeconds);
  const remedy = raiseTimeout(evidence, fault);

  const slowest = Math.max(...passingSamples(evidence, fault).map(({ seconds }) => seconds));
  if (slowest > timing.timeoutSeconds) {
    const summary = `The app takes up to ${formatLatency(slowest)} to answer, and the ${probe} probe waits ${limit}.`;
    return { cause: 'timeout', confidence: 'confirmed', summary, remedy };
  }
  const doubtful =
    course.pattern === 'unclear' ||
    latest.signal.whileConnecting ||
    (slowest > 0 && course.pattern === 'from-the-start');
  return {
    cause: 'timeout',
    confidence: doubtful ? 'possible' : 'likely',
    alternatives: alternatives(fault),
    summary: `The ${probe} probe gets no answer within ${limit}, ${WHEN[course.pattern]}.`,
    advice: settings.httpGet && slowest < 0 ? 'Test the probe to measure how long the answer takes.' : undefined,
    remedy,
  };
};
