import type { Probe } from '../../model/probe/probe';
import { findFaulty, isExpression, nameFaulty } from '../calls';
import type { Rule } from '../rule';

export const portByNumber: Rule = {
  id: 'port-by-number',
  title: 'Repeats the number of a named port',
  severity: 'info',
  description: 'An HTTP probe calls a port by its number, though the container has a name for it.',
  advice: "Use the port's name.",
  peers: ['Popeye 105'],
  differs: 'It says nothing where the port has no name.',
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
      message: `${nameFaulty(faulty)} calls ${number} by number, and is left behind if port "${faulty.found}" is ever moved.`,
      fix: {
        probes: Object.fromEntries(faulty.types.map((type) => [type, { httpGet: { port: nameOf(probes[type]) } }])),
        label: `Call port ${number} as "${faulty.found}"`,
      },
    };
  },
};
