import { readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import * as z from 'zod';
import { ProbedeckError } from '../../../model/api/errors';
import { parseDocuments } from '../../documents';
import { decodeText, describeFileError } from '../../text';

/** YAML reads an unquoted name or argument as a number if it looks like one. */
const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
/** kubectl reads an empty string as unset. */
const text = scalar.nullish().transform((value) => value || undefined);

const clusterSchema = z.object({
  server: text,
  'certificate-authority': text,
  'certificate-authority-data': text,
  'insecure-skip-tls-verify': z.boolean().nullish(),
  'tls-server-name': text,
  'proxy-url': text,
  extensions: z.array(z.object({ name: z.string(), extension: z.unknown().optional() })).nullish(),
});

const execSchema = z.object({
  apiVersion: z.string(),
  command: z.string().min(1),
  args: z.array(scalar).nullish(),
  env: z.array(z.object({ name: z.string(), value: text })).nullish(),
  installHint: text,
  provideClusterInfo: z.boolean().nullish(),
});

/** Loose, since other providers than `oidc` have other keys. */
const providerConfigSchema = z.looseObject({
  'idp-issuer-url': text,
  'idp-certificate-authority': text,
  'idp-certificate-authority-data': text,
  'client-id': text,
  'client-secret': text,
  'id-token': text,
  'refresh-token': text,
});

const userSchema = z.object({
  token: text,
  tokenFile: text,
  'client-certificate': text,
  'client-certificate-data': text,
  'client-key': text,
  'client-key-data': text,
  username: text,
  password: text,
  as: text,
  'as-uid': text,
  'as-groups': z.array(z.string()).nullish(),
  'as-user-extra': z.record(z.string(), z.array(scalar).nullable()).nullish(),
  'auth-provider': z.object({ name: z.string(), config: providerConfigSchema.nullish() }).nullish(),
  exec: execSchema.nullish(),
});

const name = scalar;
const fileSchema = z.object({
  'current-context': text,
  clusters: z.array(z.object({ name, cluster: clusterSchema })).nullish(),
  users: z.array(z.object({ name, user: userSchema.nullish() })).nullish(),
  contexts: z.array(z.object({ name, context: z.object({ cluster: text, user: text, namespace: text }) })).nullish(),
});

export type ClusterEntry = Partial<z.infer<typeof clusterSchema>>;
export type UserEntry = Partial<z.infer<typeof userSchema>>;
export type ExecEntry = z.infer<typeof execSchema>;
export type OidcEntry = Partial<z.infer<typeof providerConfigSchema>>;
export type KubeconfigFile = z.infer<typeof fileSchema> & { path: string };

/** Paths in a kubeconfig are relative to its own folder. */
function resolvePaths(file: KubeconfigFile): void {
  const folder = dirname(file.path);
  const absolute = (path: string | undefined): string | undefined => path && resolve(folder, path);
  for (const { cluster } of file.clusters ?? []) {
    cluster['certificate-authority'] = absolute(cluster['certificate-authority']);
  }
  for (const { user } of file.users ?? []) {
    if (!user) continue;
    for (const key of ['client-certificate', 'client-key', 'tokenFile'] as const) user[key] = absolute(user[key]);
    if (user.exec && /[/\\]/.test(user.exec.command)) user.exec.command = resolve(folder, user.exec.command);
  }
}

export function readKubeconfigFile(path: string): KubeconfigFile {
  const broken = (why: string, cause?: unknown): ProbedeckError =>
    new ProbedeckError('bad-source', `Cannot read the kubeconfig ${path}: ${why}.`, { cause });
  let document: unknown;
  try {
    [document = {}] = parseDocuments(decodeText(readFileSync(path)));
  } catch (error) {
    throw broken(describeFileError(error), error);
  }
  const result = fileSchema.safeParse(document);
  if (!result.success) {
    const field = result.error.issues[0]?.path.join('.');
    throw broken(field ? `${field} is missing or of the wrong type` : 'it is not a kubeconfig');
  }
  const file = { ...result.data, path };
  resolvePaths(file);
  return file;
}
