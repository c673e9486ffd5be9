import {
  isNumberField,
  numberOf,
  type CheckEdit,
  type CheckField,
  type HealthCheck,
} from '../../model/health-check/health-check';
import { CHECK_RANGES, limitProblems } from '../../model/health-check/limits';
import { CHECK_LABELS } from '../../model/health-check/text';
import type { CheckRule, CheckRuleMatch } from './rule';

/** A port is left alone, since the nearest valid number is no better. */
function nearestAllowed(healthCheck: HealthCheck, field: CheckField): CheckEdit | undefined {
  if (!isNumberField(field) || field === 'port') return undefined;
  const [value, [least, most]] = [numberOf(healthCheck, field), CHECK_RANGES[field]];
  return value === null ? undefined : { [field]: Math.min(most, Math.max(least, Math.round(value))) };
}

export const invalidSetting: CheckRule = {
  id: 'gce-invalid-setting',
  title: "Health check outside Compute Engine's limits",
  severity: 'critical',
  description:
    'A check has one protocol, an interval and a timeout of 1 to 300 s, and thresholds of 1 to 10. A group has an initial delay of 0 to 3600 s. Terraform validates few of these, so the apply fails halfway.',
  advice: 'Bring the value within its limit. To wait longer than 10 failures allow, raise the interval.',
  check(healthCheck) {
    const typeProblem = healthCheck.check?.typeProblem;
    const faults = limitProblems(healthCheck).map(({ field, message }): CheckRuleMatch => {
      const value = healthCheck.settings[field];
      const shown = typeof value === 'number' ? ` of ${value}${field.endsWith('Sec') ? ' s' : ''}` : '';
      return {
        about: field === 'initialDelaySec' ? 'group' : 'check',
        at: field,
        message: `Compute Engine will reject this: the ${CHECK_LABELS[field]}${shown} ${message}.`,
        fix: nearestAllowed(healthCheck, field),
      };
    });
    return typeProblem
      ? [{ about: 'check', message: `This check cannot be created: ${typeProblem}.` }, ...faults]
      : faults;
  },
};
