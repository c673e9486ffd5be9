import { readFileSync, statSync } from 'node:fs';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { ProbedeckError } from '../model/api/errors';
import { truncate } from '../model/text/format';
import { parseDocuments } from '../sources/documents';
import { decodeText, describeFileError } from '../sources/text';
import { contextSettingsSchema, contextsOfferedSchema } from './context-settings';
import { ensurePolicySchema } from './ensure-policy';
import { publicUrlSchema } from './public-url';
import { ruleSettingsSchema } from './rule-settings';
import { signInSchema } from './sign-in-settings';
import { customOperatorsSchema } from './custom-operators';
import { webhookSettingsSchema } from './webhook-settings';

const MAX_FILE_MIB = 1;

const fileSchema = z.strictObject({
  url: publicUrlSchema.nullish(),
  // Not nullish: a key with nothing under it must not pass for no sign-in.
  signIn: signInSchema.optional(),
  operators: customOperatorsSchema.nullish(),
  rules: ruleSettingsSchema.nullish(),
  ensure: ensurePolicySchema.nullish(),
  contexts: contextSettingsSchema.nullish(),
  offerContexts: contextsOfferedSchema.nullish(),
  webhook: webhookSettingsSchema.nullish(),
});

function readDocument(path: string): unknown {
  if (statSync(path).size > MAX_FILE_MIB * 2 ** 20) throw new Error(`it is larger than ${MAX_FILE_MIB} MiB`);
  const [document = {}, ...more] = parseDocuments(decodeText(readFileSync(path)));
  if (more.length > 0) throw new Error('it has more than one document');
  return document;
}

function describeIssue({ path, message }: z.core.$ZodIssue): string {
  return path.length > 0 ? `${toDotPath(path)}: ${message}` : message;
}

export function readConfigFile(path: string): z.infer<typeof fileSchema> {
  let document: unknown;
  try {
    document = readDocument(path);
  } catch (cause) {
    throw new ProbedeckError('bad-config', `Cannot read the config file ${path}: ${describeFileError(cause)}.`, {
      cause,
    });
  }
  const result = fileSchema.safeParse(document, {
    error: ({ input }) => (input === undefined ? 'it is missing' : undefined),
  });
  if (result.success) return result.data;
  const issues = result.error.issues.map(describeIssue).join('; ');
  throw new ProbedeckError('bad-config', `The config file ${path} is not valid. ${truncate(issues, 1000)}.`);
}
