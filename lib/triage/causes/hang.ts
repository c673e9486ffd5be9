import { formatSeconds } from '../../model/format';
import { timingOf } from '../../model/probe';
import type { CauseRule } from '../evidence';
import { passingSamples, testOf, timesOut } from '../findings';

const ADVICE = 'A longer timeout would only hide it: look for a deadlock or an exhausted pool.';

export const hang: CauseRule = (evidence) => {
  for (const fault of evidence.faults.filter((candidate) => timesOut(evidence, candidate))) {
    const { course, probe, settings } = fault;
    const timeoutSeconds = timingOf(settings)?.timeoutSeconds ?? 0;
    // An answer that is late is still an answer.
    if (passingSamples(evidence, fault).some(({ seconds }) => seconds > timeoutSeconds)) continue;
    const test = testOf(evidence, fault);
    const silent = test?.samples.some(({ result }) => result === 'silent');
    if (course.pattern === 'after-passing') {
      return {
        cause: 'hang',
        confidence: silent ? 'confirmed' : 'likely',
        alternatives: silent ? [] : ['timeout'],
        summary: `It passed its ${probe} probe for about ${formatSeconds(course.seconds)}, then stopped answering.`,
        advice: ADVICE,
      };
    }
    if (test && silent) {
      return {
        cause: 'hang',
        confidence: 'likely',
        alternatives: course.pattern === 'now-and-then' ? ['timeout'] : ['slow-start', 'network'],
        summary: `It gives no answer even in ${formatSeconds(test.deadlineSeconds)}.`,
        advice: ADVICE,
      };
    }
  }
  return null;
};
