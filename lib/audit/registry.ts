import type { Rule } from './rule';
import { noReadiness } from './rules/no-readiness';
import { oneFailureKills } from './rules/one-failure-kills';
import { shortStallKills } from './rules/short-stall-kills';

/** A rule comes after those that it yields to. Findings of one severity keep this order. */
export const RULES: readonly Rule[] = [oneFailureKills, shortStallKills, noReadiness];
