import * as z from 'zod';
import { ALL_RULES } from '../audit/registry';
import { SEVERITIES } from '../model/api/audit';

const setting = z.enum([...SEVERITIES, 'off']).optional();

export const ruleSettingsSchema = z.strictObject(Object.fromEntries(ALL_RULES.map(({ id }) => [id, setting])), {
  error: (issue) =>
    issue.code === 'unrecognized_keys' ? `there is no rule ${issue.keys.join(' or ')}; see docs/rules.md` : undefined,
});
