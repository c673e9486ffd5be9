import { existsSync, readFileSync } from 'node:fs';
import { isIPv6 } from 'node:net';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { ProbedeckError } from '../../../model/api/errors';
import { listOf } from '../../../model/text/format';
import { describeFileError } from '../../text';
import { readKubeconfigFile, type ClusterEntry, type KubeconfigFile, type UserEntry } from './kubeconfig-file';

// The client library's own loader refuses files that kubectl merges, drops `tokenFile` and `as-groups`, quotes
// secrets in its syntax errors, and silently falls back to localhost.

export interface KubeconfigOptions {
  kubeconfig?: string;
  context?: string;
  env: NodeJS.Dict<string>;
  serviceAccountFolder?: string;
  platform?: NodeJS.Platform;
}

/** One context, resolved. */
export interface ClusterConfig {
  context: string;
  namespace: string | undefined;
  server: URL;
  cluster: ClusterEntry;
  /** The certificate authority, in PEM. */
  authority: string | undefined;
  userName: string | undefined;
  user: UserEntry;
  /** The kubeconfig that defines the user. */
  userFile?: string;
  kubectlFlags: string[];
}

export interface KnownContext {
  name: string;
  /** Null for one that names no valid server. */
  server: string | null;
}

const SERVICE_ACCOUNT_FOLDER = '/var/run/secrets/kubernetes.io/serviceaccount';

function broken(message: string): ProbedeckError {
  return new ProbedeckError('bad-source', message);
}

export function readNamedFile(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    throw broken(`Cannot read ${path}, which the kubeconfig names: ${describeFileError(error)}.`);
  }
}

function readAuthority(cluster: ClusterEntry): string | undefined {
  const { 'certificate-authority-data': data, 'certificate-authority': path } = cluster;
  return data ? Buffer.from(data, 'base64').toString() : path && readNamedFile(path);
}

function toUrl(server: string | undefined): URL | null {
  return server ? URL.parse(server.includes('://') ? server : `https://${server}`) : null;
}

function parseServer(server: string | undefined, context: string): URL {
  const url = toUrl(server);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw broken(`The kubeconfig's context "${context}" has no valid server address.`);
}

function checkProxy({ 'proxy-url': proxy }: ClusterEntry, context: string): void {
  if (!proxy || /^(https?|socks5h?):$/.test(URL.parse(proxy)?.protocol ?? '')) return;
  throw broken(`The kubeconfig's context "${context}" has a proxy-url that is not an http, https or socks5 address.`);
}

function inCluster({
  env,
  serviceAccountFolder: folder = SERVICE_ACCOUNT_FOLDER,
}: KubeconfigOptions): ClusterConfig | null {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  const [tokenFile, namespaceFile] = [join(folder, 'token'), join(folder, 'namespace')];
  if (!host || !port || !existsSync(tokenFile)) return null;
  const cluster = { 'certificate-authority': join(folder, 'ca.crt') };
  return {
    context: 'in-cluster',
    namespace: existsSync(namespaceFile) ? readNamedFile(namespaceFile).trim() : undefined,
    server: parseServer(`${isIPv6(host) ? `[${host}]` : host}:${port}`, 'in-cluster'),
    cluster,
    authority: readAuthority(cluster),
    userName: undefined,
    user: { tokenFile },
    kubectlFlags: [],
  };
}

/** On Windows, kubectl takes the first of three homes that has one. */
function usualPaths({ env, platform = process.platform }: KubeconfigOptions): string[] {
  const { HOME, HOMEDRIVE, HOMEPATH, USERPROFILE } = env;
  const homes =
    platform === 'win32' ? [HOME, HOMEDRIVE && HOMEPATH && HOMEDRIVE + HOMEPATH, USERPROFILE] : [HOME ?? homedir()];
  const paths = homes.flatMap((home) => (home ? join(home, '.kube', 'config') : []));
  return paths.filter((path) => existsSync(path)).slice(0, 1);
}

function pathsToRead(options: KubeconfigOptions): string[] {
  const { kubeconfig, env } = options;
  if (kubeconfig) return [resolve(kubeconfig)];
  const paths = env.KUBECONFIG ? env.KUBECONFIG.split(delimiter) : usualPaths(options);
  return paths.filter((path) => path && existsSync(path)).map((path) => resolve(path));
}

/** As in kubectl, the first file to set a name or the current context wins. */
function resolveContext(files: KubeconfigFile[], { context: asked, kubeconfig }: KubeconfigOptions): ClusterConfig {
  const contexts = files.flatMap((file) => file.contexts ?? []);
  const name = asked ?? files.find((file) => file['current-context'])?.['current-context'];
  const context = contexts.find((entry) => entry.name === name)?.context;
  if (!name || !context) {
    const names = [...new Set(contexts.map((entry) => entry.name))];
    const choice =
      names.length > 0 ? `choose one with --context (it has ${listOf(names.slice(0, 10))})` : 'it has none';
    throw broken(`The kubeconfig has no ${name ? `context "${name}"` : 'current context'}: ${choice}.`);
  }
  const cluster = files.flatMap((file) => file.clusters ?? []).find((entry) => entry.name === context.cluster)?.cluster;
  const user = files
    .flatMap(({ users, path }) => (users ?? []).map((entry) => ({ ...entry, path })))
    .find((entry) => entry.name === context.user);
  if (!cluster || (context.user && !user)) {
    const missing = cluster ? `user "${context.user}"` : `cluster "${context.cluster ?? ''}"`;
    throw broken(`The kubeconfig's context "${name}" names the ${missing}, which it does not define.`);
  }
  checkProxy(cluster, name);
  return {
    context: name,
    namespace: context.namespace,
    server: parseServer(cluster.server, name),
    cluster,
    authority: readAuthority(cluster),
    userName: context.user,
    user: user?.user ?? {},
    userFile: user?.path,
    kubectlFlags: [...(kubeconfig ? ['--kubeconfig', resolve(kubeconfig)] : []), '--context', name],
  };
}

/** Broken ones too: what is wrong with one is said when it is used. */
export function listContexts(options: KubeconfigOptions): KnownContext[] {
  const files = pathsToRead(options).map(readKubeconfigFile);
  const clusters = files.flatMap((file) => file.clusters ?? []);
  const servers = new Map<string, string | null>();
  for (const { name, context } of files.flatMap((file) => file.contexts ?? [])) {
    const server = toUrl(clusters.find((entry) => entry.name === context.cluster)?.cluster.server);
    if (!servers.has(name)) servers.set(name, server?.href.replace(/\/$/, '') ?? null);
  }
  return [...servers].map(([name, server]) => ({ name, server }));
}

export function loadClusterConfig(options: KubeconfigOptions): ClusterConfig {
  const files = pathsToRead(options).map(readKubeconfigFile);
  const fallBack = !options.kubeconfig && !options.context && files.every(({ contexts }) => !contexts?.length);
  const config = fallBack ? inCluster(options) : null;
  if (config) return config;
  if (files.length > 0) return resolveContext(files, options);
  const where = options.env.KUBECONFIG || '~/.kube/config';
  throw broken(`There is no kubeconfig at ${where}: name one with --kubeconfig, or try Probedeck with --demo.`);
}
