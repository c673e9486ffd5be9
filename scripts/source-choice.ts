import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

const SOURCE_FLAGS = {
  kubeconfig: { type: 'string' },
  context: { type: 'string' },
  filename: { type: 'string', short: 'f' },
  demo: { type: 'boolean' },
} as const;

export interface UserEnvironment {
  env: Record<string, string | undefined>;
  home: string;
  cwd: string;
}

/** Whether `serve`'s flags already say what to show. The CLI validates their values. */
export function namesSource(flags: string[]): boolean {
  // -n is declared so that -nfrontend is not read as -n -f.
  const options = { ...SOURCE_FLAGS, namespace: { type: 'string', short: 'n' } } as const;
  const { values } = parseArgs({ args: flags, options, strict: false });
  return Object.keys(SOURCE_FLAGS).some((name) => name in values);
}

export function asksForHelp(flags: string[]): boolean {
  return flags.includes('--help') || flags.includes('-h');
}

/** Whether kubectl would find a cluster to talk to. A broken kubeconfig counts: the CLI says what is wrong with it. */
export function hasCluster({ env, home, cwd }: UserEnvironment): boolean {
  const kubeconfigs = env.KUBECONFIG
    ? env.KUBECONFIG.split(delimiter).filter(Boolean)
    : [join(home, '.kube', 'config')];
  const inCluster = Boolean(env.KUBERNETES_SERVICE_HOST);
  return inCluster || kubeconfigs.some((path) => existsSync(resolve(cwd, path)));
}
