import type { Probe } from '../../../model/probe/probe';
import { findFaulty, isExpression, nameFaulty } from '../../calls';
import type { Rule } from '../../rule';

export const portByNumber: Rule = {
  id: 'port-by-number',
  title: 'Probe uses the number of a named port',
  severity: 'info',
  description: 'An HTTP probe calls a port by its number, though the container has a name for it.',
  advice: "Use the port's name.",
  peers: ['Popeye 105'],
  differs: 'A port that has no name is not reported.',
  check({ container: { spec, control }, probes }) {
    // An operator, or Waypoint, writes both the port and the probe, and keeps them in step.
    if (control.destination?.operator || control.destination?.overruledBy || spec.notes?.limits.liveness?.allButPath)
      return null;
    const nameOf = (probe: Probe | null): string | null | undefined =>
      spec.ports.find(({ name, port }) => name && !isExpression(name) && port === probe?.httpGet?.port)?.name;
    const faulty = findFaulty(probes, nameOf);
    if (!faulty) return null;
    const number = faulty.probe.httpGet?.port;
    return {
      probe: faulty.type,
      message: `${nameFaulty(faulty)} calls port ${number} by number, so it will not follow if port "${faulty.found}" gets a new number.`,
      fix: {
        probes: Object.fromEntries(faulty.types.map((type) => [type, { httpGet: { port: nameOf(probes[type]) } }])),
        label: `Use port name "${faulty.found}" for ${number}`,
      },
    };
  },
};
