import { listSome } from '../../model/text/format';
import { calledPort } from '../../model/health-check/health-check';
import type { CheckRule } from './rule';

export const unknownPortName: CheckRule = {
  id: 'gce-unknown-port-name',
  title: 'Health check on a port that the group does not name',
  severity: 'warning',
  description: "The check has a port name and no number, and the name is not among the group's named ports.",
  advice: 'Set the port by number, or add the name to the group.',
  check(healthCheck) {
    const { group, settings } = healthCheck;
    const { portName } = settings;
    if (!group || group.morePorts || typeof portName !== 'string' || portName === '') return [];
    if (calledPort(healthCheck) !== undefined) return [];
    const names = group.namedPorts.map(({ name }) => name);
    const has = names.length > 0 ? `names only ${listSome(names, 5)}` : 'names no port';
    return [
      { about: 'check', at: 'portName', message: `The check calls port ${portName}, but ${group.resource} ${has}.` },
    ];
  },
};
