import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { RULES } from '../lib/audit/registry';
import { HAZARDS, RULE_REFERENCE, ruleReference } from './rule-reference';

it('has docs/rules.md up to date: run `npx tsx scripts/commands/write-rules.ts`', async () => {
  expect(readFileSync(RULE_REFERENCE, 'utf8')).toBe(await ruleReference());
});

it('has a rule for each hazard', () => {
  expect(new Set(RULES.flatMap(({ hazards }) => hazards ?? []))).toEqual(new Set(HAZARDS.map((_, index) => index + 1)));
});
