import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { basename } from 'node:path';
import spawn from 'cross-spawn';
import * as z from 'zod';
import { ProbedeckError } from '../../../model/api/errors';
import { truncate } from '../../../model/text/format';
import { maskText } from '../../../model/masking/masking';
import type { ClusterConfig } from '../kubeconfig/kubeconfig';
import type { ExecEntry } from '../kubeconfig/kubeconfig-file';

// The client library's own runner has no time limit, sets no KUBERNETES_EXEC_INFO and never forgets a rejected token.

/** A plugin that has not finished by now is waiting for its user, who needs to see what it says. */
const PROMPT_AFTER_MS = 2000;
const MAX_OUTPUT_LENGTH = 2 ** 20;

const credentialSchema = z.object({
  status: z
    .object({
      token: z.string().nullish(),
      clientCertificateData: z.string().nullish(),
      clientKeyData: z.string().nullish(),
      expirationTimestamp: z.string().nullish(),
    })
    .refine((status) => status.token || status.clientCertificateData),
});

export type PluginCredential = z.infer<typeof credentialSchema>['status'];

function execInfo(exec: ExecEntry, { server, cluster, authority }: ClusterConfig): string {
  const clusterInfo = {
    server: cluster.server ?? server.origin,
    'certificate-authority-data': authority && Buffer.from(authority).toString('base64'),
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'] ?? undefined,
    'tls-server-name': cluster['tls-server-name'],
    'proxy-url': cluster['proxy-url'],
    config: cluster.extensions?.find(({ name }) => name === 'client.authentication.k8s.io/exec')?.extension,
  };
  const spec = { interactive: false, cluster: exec.provideClusterInfo ? clusterInfo : undefined };
  return JSON.stringify({ apiVersion: exec.apiVersion, kind: 'ExecCredential', spec });
}

function parseCredential(output: string): PluginCredential | undefined {
  try {
    return credentialSchema.parse(JSON.parse(output)).status;
  } catch {
    // The parser's message would quote the output, which may hold a token.
    return undefined;
  }
}

export function runExecPlugin(
  exec: ExecEntry,
  config: ClusterConfig,
  { signal, timeoutMs }: { signal: AbortSignal; timeoutMs: number },
): Promise<PluginCredential> {
  const ownEnv = Object.fromEntries((exec.env ?? []).map(({ name, value = '' }) => [name, value]));
  const env = { ...process.env, ...ownEnv, KUBERNETES_EXEC_INFO: execInfo(exec, config) };
  // On Windows kubectl runs a .cmd or .bat file too, which Node's own spawn neither finds nor starts.
  const child = spawn(exec.command, exec.args ?? [], {
    env,
    signal,
    stdio: ['ignore', 'pipe', 'pipe'],
  }) as ChildProcessWithoutNullStreams;
  let [stdout, stderr] = ['', ''];
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => (stdout = (stdout + chunk).slice(-MAX_OUTPUT_LENGTH)));
  child.stderr.setEncoding('utf8').on('data', (chunk: string) => (stderr = (stderr + chunk).slice(-MAX_OUTPUT_LENGTH)));
  const prompt = setTimeout(() => {
    process.stderr.write(stderr);
    child.stderr.pipe(process.stderr, { end: false });
  }, PROMPT_AFTER_MS);
  let deadline: NodeJS.Timeout;

  return new Promise<PluginCredential>((resolve, reject) => {
    const fail = (what: string): void =>
      reject(new ProbedeckError('login-expired', `The login plugin ${basename(exec.command)} ${what}.`));
    deadline = setTimeout(() => {
      child.kill('SIGKILL');
      fail(`did not finish in ${timeoutMs / 1000} s: log in from a terminal first`);
    }, timeoutMs);
    child.on('error', ({ code }: NodeJS.ErrnoException) => {
      const hint = exec.installHint ? `: ${exec.installHint.trim().replace(/\s+/g, ' ').replace(/\.$/, '')}` : '';
      fail(code === 'ENOENT' ? `is not installed${hint}` : `could not be run (${code})`);
    });
    child.on('close', (code) => {
      const credential = code === 0 ? parseCredential(stdout) : undefined;
      if (credential) return resolve(credential);
      const said = truncate(maskText(stderr.trim().split('\n').at(-1) ?? '', Object.values(ownEnv)), 200).replace(
        /\.$/,
        '',
      );
      fail(code === 0 ? 'printed no credential' : `failed${said && ` ("${said}")`}: log in again`);
    });
  }).finally(() => {
    clearTimeout(prompt);
    clearTimeout(deadline);
    // A process that the plugin started may hold the other ends for ever, and with them this one's exit.
    child.stderr.unpipe().destroy();
    child.stdout.destroy();
  });
}
