import { DAY_MS } from '../../model/durations';
import { countOf, formatAge } from '../../model/text/format';
import { PROBE_TYPES } from '../../model/probe/probe';
import { isActive } from '../../model/kubernetes/records';
import { CAUSE_LABELS, type Trouble } from '../../model/api/verdict';
import { failuresSeen } from '../evidence';
import type { RuleMatch, Rule, RuleInput } from '../rule';
import { gatedServices } from '../traffic';

const MAX_RESTARTS = 5;

const CONSEQUENCES: Record<Trouble, string> = {
  restarting: 'The container keeps restarting',
  unready: 'The container is not ready',
  flapping: 'A probe fails intermittently',
  unchecked: 'A probe cannot run, so it has no effect',
};

function failingNow({ container, probes, observed }: RuleInput): RuleMatch | null {
  const { trouble, cause } = observed;
  const types = PROBE_TYPES.filter((type) => probes[type] && failuresSeen(observed, [type]));
  if (!trouble || types.length === 0) return null;
  // Probes fail around a crash too, and are not to blame for it.
  const blameless = cause === 'oom' || cause === 'crash';
  const isUnserved = trouble === 'unready' && types.includes('readiness') && gatedServices(container).length > 0;
  return {
    probe: blameless ? null : (types[0] ?? null),
    severity: (trouble === 'restarting' || trouble === 'unready') && !blameless ? 'critical' : 'warning',
    message: `${CONSEQUENCES[trouble]}${isUnserved ? ', so its pod gets no traffic' : ''}${cause ? ` (cause: ${CAUSE_LABELS[cause]})` : ''}.`,
    evidence: failuresSeen(observed, types),
  };
}

function oftenRestarted({ container, observed: { now } }: RuleInput): RuleMatch | null {
  const [worst] = container.replicas
    .flatMap(({ pod, status }) => {
      const age = now - (status?.termination?.finishedAt ?? -Infinity);
      return status && isActive(pod) && status.restarts > MAX_RESTARTS && age >= 0 && age <= DAY_MS
        ? { pod, age, ...status }
        : [];
    })
    .sort((a, b) => b.restarts - a.restarts);
  if (!worst) return null;
  return {
    probe: null,
    message: `The container has restarted ${countOf(worst.restarts, 'time')} in pod ${worst.pod.ref.name}, and each restart interrupts its work.`,
    evidence: `The last restart was ${formatAge(worst.age)} ago.`,
  };
}

export const keepsFailing: Rule = {
  id: 'keeps-failing',
  title: 'Container is failing or restarts often',
  severity: 'warning',
  description: `The container's probes are failing now, or a pod has over ${MAX_RESTARTS} restarts with one in the last day, and no other finding explains it. The severity is critical while the probes keep the container restarting or unready.`,
  advice: 'See the verdict in triage, which gives the cause and what to change.',
  peers: ['Popeye 205', 'kubectl-probes probe-failures-recent'],
  differs:
    'Failures that did no harm, such as those during a normal startup, and restarts that ended over a day ago, are not reported.',
  lastResort: true,
  check: (subject) => failingNow(subject) ?? oftenRestarted(subject),
};
