// Writes docs/rules.md from the rules.
import { writeFile } from 'node:fs/promises';
import { RULE_REFERENCE, ruleReference } from '../rule-reference';

await writeFile(RULE_REFERENCE, await ruleReference());
