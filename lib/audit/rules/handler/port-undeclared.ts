import { listSome } from '../../../model/text/format';
import type { Probe } from '../../../model/probe/probe';
import { findFaulty, nameFaulty, pathOf, portsAreKnown, writtenPort } from '../../calls';
import { withEvidence, failuresSeen } from '../../evidence';
import { containerTraitsOf } from '../../pod';
import type { Rule, RuleInput } from '../../rule';
import { invalidProbe } from '../validity/invalid-probe';
import { probeHost } from './probe-host';

function strayPort({ container, observed }: RuleInput, probe: Probe): number | null {
  const { workload, spec } = container;
  const port = writtenPort(probe);
  // Istio's agent listens there, for the probes that it has rewritten.
  if (typeof port !== 'number' || pathOf(probe)?.startsWith('/app-health/')) return null;
  const declared = spec.ports.some((own) => own.port === port);
  const targeted = workload.services?.some(({ ports }) => ports.some(({ target }) => target === port));
  // An argument may be wrong too, so it counts only while triage does not blame the port.
  const inArgs = observed.cause !== 'wrong-port' && containerTraitsOf(container)?.portsInArgs.includes(String(port));
  return declared || targeted || inArgs ? null : port;
}

export const portUndeclared: Rule = {
  id: 'port-undeclared',
  title: 'Probe calls a port that is not declared',
  severity: 'info',
  description:
    'The container lists its ports, and the probe calls a number that is not among them, that no argument names and that no Service targets. That works if the app listens there, so the severity is info until connections are refused.',
  advice: 'Correct the number, or declare the port.',
  peers: ['kube-linter liveness-port', 'kube-linter readiness-port', 'kube-linter startup-port'],
  differs: 'A container is not reported if it declares no ports, or if its running pods show that the port responds.',
  yieldsTo: [invalidProbe, probeHost],
  check(subject) {
    const {
      container: { spec, replicas },
      probes,
      observed,
    } = subject;
    if (spec.ports.length === 0 || !portsAreKnown(spec.ports)) return null;
    const faulty = findFaulty(probes, (probe) => strayPort(subject, probe));
    if (!faulty) return null;
    const { type, found: port, types } = faulty;
    const answers = replicas.some(
      (replica) => replica.status?.ready && writtenPort(replica.spec.probes[type] ?? {}) === port,
    );
    if (answers && !observed.trouble) return null;
    const declared = listSome(
      spec.ports.map((own) => String(own.port)),
      4,
    );
    return {
      probe: type,
      message: `${nameFaulty(faulty)} calls port ${port}, but the container declares ${declared}, so the probe fails unless the app also listens on ${port}.`,
      ...withEvidence(observed, observed.trouble && failuresSeen(observed, types, ['refused']), ['wrong-port']),
    };
  },
};
