import * as z from 'zod';
import { parseOrigin, ORIGIN_ADVICE } from './origin';

export const publicUrlSchema = z.string().transform((text, context) => {
  const url = parseOrigin(text);
  if (!url) context.addIssue(`it must be ${ORIGIN_ADVICE}`);
  return url ?? z.NEVER;
});
