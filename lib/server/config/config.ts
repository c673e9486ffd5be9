import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { toDotPath } from 'zod/v4/core';
import { DEFAULT_POLICY } from '../../audit/ensure';
import type { AuditSettings, EnsurePolicy } from '../../model/audit';
import { ProbedeckError } from '../../model/errors';
import { truncate } from '../../model/format';
import type { Operator } from '../../owners/operator';
import { OPERATORS } from '../../owners/operator-registry';
import { parseDocuments } from '../../sources/documents';
import { decodeText, describeFileError } from '../../sources/text';
import { ensurePolicySchema } from './ensure-policy';
import { ruleSettingsSchema } from './rule-settings';
import { taughtOperatorsSchema } from './taught-operators';

const LARGEST_FILE_MIB = 1;

const fileSchema = z.strictObject({
  operators: taughtOperatorsSchema.nullish(),
  rules: ruleSettingsSchema.nullish(),
  ensure: ensurePolicySchema.nullish(),
});

export interface Config {
  /** The user's own come first, and so can correct one that is built in. */
  operators: readonly Operator[];
  audit: AuditSettings;
  ensure: EnsurePolicy;
}

function usualPath({ XDG_CONFIG_HOME }: NodeJS.Dict<string>): string {
  return join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'probedeck', 'config.yaml');
}

function readDocument(path: string): unknown {
  if (statSync(path).size > LARGEST_FILE_MIB * 2 ** 20) throw new Error(`it is larger than ${LARGEST_FILE_MIB} MiB`);
  const [document = {}, ...more] = parseDocuments(decodeText(readFileSync(path)));
  if (more.length > 0) throw new Error('it has more than one document');
  return document;
}

function describeIssue({ path, message }: z.core.$ZodIssue): string {
  return path.length > 0 ? `${toDotPath(path)}: ${message}` : message;
}

function readConfigFile(path: string): z.infer<typeof fileSchema> {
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

/** A file that is named must exist; the usual one need not. */
export function loadConfig(named: string | undefined, env: NodeJS.Dict<string> = process.env): Config {
  const path = named || env.PROBEDECK_CONFIG || [usualPath(env)].find(existsSync);
  const file = path ? readConfigFile(path) : undefined;
  return {
    operators: [...(file?.operators ?? []), ...OPERATORS],
    audit: { rules: file?.rules ?? {} },
    ensure: file?.ensure ?? DEFAULT_POLICY,
  };
}
