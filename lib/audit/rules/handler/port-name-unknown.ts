import { listOf, truncate } from '../../../model/text/format';
import { validateProbe } from '../../../model/probe/validation';
import { consequenceOfErrors, findFaulty, nameFaulty, unknownPortName } from '../../calls';
import { failuresSeen } from '../../evidence';
import { containerTraitsOf } from '../../pod';
import type { Rule } from '../../rule';

export const portNameUnknown: Rule = {
  id: 'port-name-unknown',
  title: 'Probe names a port that does not exist',
  severity: 'critical',
  description:
    "A port's name is looked up among the TCP ports of that same container. The API server accepts a name that does not exist, and the probe then errors at every attempt.",
  advice:
    'Declare the port under that name, or give its number. Test it first: a liveness probe that has never run may fail.',
  peers: ['kube-linter liveness-port', 'kube-linter readiness-port', 'kube-linter startup-port'],
  check({ container, probes, observed }) {
    const faulty = findFaulty(probes, (probe, type) => {
      const name = unknownPortName(probe, container.spec);
      return name && !validateProbe(type, probe).some(({ field }) => field.endsWith('.port')) && name;
    });
    if (!faulty) return null;
    const { type, found: name, types } = faulty;
    const names = container.spec.ports.flatMap((port) => port.name ?? []);
    const udp = containerTraitsOf(container)?.udpPortNames.includes(name);
    const has = names.length > 0 ? ` (it has ${truncate(listOf(names), 60)})` : '';
    const why = udp ? 'which is a UDP port' : `which the container does not declare${has}`;
    return {
      probe: type,
      message: `${nameFaulty(faulty)} calls port "${name}", ${why}, so ${consequenceOfErrors(types)}.`,
      evidence: failuresSeen(observed, types),
    };
  },
};
