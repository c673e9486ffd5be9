import type { AuditSettings } from '../../model/api/audit';
import {
  fieldsIn,
  numberOf,
  isNumberField,
  type CheckEdit,
  type HealthCheck,
} from '../../model/health-check/health-check';
import { validateCheckEdit } from '../../model/health-check/limits';
import { describeCheckEdit } from '../../model/health-check/text';
import type { CheckFinding } from '../../model/health-check/view';
import { maskText } from '../../model/masking/masking';
import { asConfigured } from '../configured';
import { hairTrigger } from './hair-trigger';
import { ignoredKey } from './ignored-key';
import { invalidSetting } from './invalid-setting';
import { noAutohealing } from './no-autohealing';
import type { CheckRule } from './rule';
import { sharedCheck } from './shared-check';
import { shortInitialDelay } from './short-initial-delay';
import { timeoutAboveInterval } from './timeout-above-interval';
import { unknownPortName } from './unknown-port-name';

export const HEALTH_CHECK_RULES: readonly CheckRule[] = [
  invalidSetting,
  timeoutAboveInterval,
  hairTrigger,
  shortInitialDelay,
  sharedCheck,
  noAutohealing,
  unknownPortName,
  ignoredKey,
];

/** A fix that would be refused is not offered. */
function fixOf(healthCheck: HealthCheck, settings: CheckEdit | undefined): CheckFinding['fix'] {
  if (!settings || validateCheckEdit(healthCheck, settings).length > 0) return null;
  const present = fieldsIn(settings)
    .filter(isNumberField)
    .map((field) => [field, numberOf(healthCheck, field)] as const);
  return { settings, label: describeCheckEdit({ before: Object.fromEntries(present), after: settings }) };
}

export function auditHealthCheck(healthCheck: HealthCheck, settings: AuditSettings): CheckFinding[] {
  return HEALTH_CHECK_RULES.flatMap((rule) =>
    rule.check(healthCheck).map(({ about, at, message, severity = rule.severity, fix }) => {
      const subject = healthCheck[about];
      const place = typeof at === 'string' ? healthCheck.fields[at] : at;
      return {
        rule: rule.id,
        ...asConfigured(rule.id, severity, settings),
        probe: null,
        evidence: null,
        resource: subject?.resource ?? healthCheck.name,
        location: place ?? (subject ?? healthCheck).location,
        message: maskText(message),
        advice: rule.advice,
        fix: fixOf(healthCheck, fix),
      };
    }),
  );
}
