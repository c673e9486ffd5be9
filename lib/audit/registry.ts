import type { RuleInfo } from '../model/audit';
import { HEALTH_CHECK_RULES } from './health-checks/audit-health-check';
import type { Rule } from './rule';
import { noReadiness } from './rules/no-readiness';
import { oneFailureKills } from './rules/one-failure-kills';
import { shortStallKills } from './rules/short-stall-kills';

/** A rule comes after those that it yields to. Findings of one severity keep this order. */
export const RULES: readonly Rule[] = [oneFailureKills, shortStallKills, noReadiness];

/** With those for Google health checks: all that a config file or a report may name. */
export const ALL_RULES: readonly RuleInfo[] = [...RULES, ...HEALTH_CHECK_RULES];
