import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_POLICY } from '../audit/ensure';
import type { AuditSettings, EnsurePolicy } from '../model/api/audit';
import type { Operator } from '../owners/operator';
import { OPERATORS } from '../owners/operator-registry';
import type { ContextSettings, ContextsOffered } from './context-settings';
import type { SignInSettings } from './sign-in-settings';
import type { WebhookSettings } from './webhook-settings';

export interface Config {
  /** The public address, behind a proxy: an origin. */
  url: URL | null;
  signIn: SignInSettings | null;
  /** The user's own come first, and so can correct one that is built in. */
  operators: readonly Operator[];
  audit: AuditSettings;
  ensure: EnsurePolicy;
  contexts: ReadonlyMap<string, ContextSettings>;
  offerContexts: ContextsOffered | null;
  webhook: WebhookSettings | null;
}

function usualPath({ XDG_CONFIG_HOME }: NodeJS.Dict<string>): string {
  return join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'probedeck', 'config.yaml');
}

/** A file that is named must exist; the usual one need not. */
export async function loadConfig(named: string | undefined, env: NodeJS.Dict<string> = process.env): Promise<Config> {
  const path = named || env.PROBEDECK_CONFIG || [usualPath(env)].find(existsSync);
  // Most runs have no config file, and need not load its parser.
  const file = path ? (await import('./config-file')).readConfigFile(path) : undefined;
  return {
    url: file?.url ?? null,
    signIn: file?.signIn ?? null,
    operators: [...(file?.operators ?? []), ...OPERATORS],
    audit: { rules: file?.rules ?? {} },
    ensure: file?.ensure ?? DEFAULT_POLICY,
    contexts: file?.contexts ?? new Map(),
    offerContexts: file?.offerContexts ?? null,
    webhook: file?.webhook ?? null,
  };
}
