import type { Agent } from 'node:http';
import type { RequestOptions } from 'node:https';
import { basename } from 'node:path';
import { KubeConfig } from '@kubernetes/client-node/dist/config.js';
import type { User } from '@kubernetes/client-node';
import { messageOf, ProbedeckError } from '../../../model/api/errors';
import { maskText } from '../../../model/masking/masking';
import { isLoopback } from '../../../model/text/host';
import { runExecPlugin } from './exec-plugin';
import { impersonationHeaders } from './impersonation-headers';
import { readNamedFile, type ClusterConfig } from '../kubeconfig/kubeconfig';
import { expiryOfIdToken, idTokenOf } from './oidc-login';
import { proxyFromEnvironment } from '../kubeconfig/proxy-url';
import type { TimeLimits } from '../time-limits';

/** Service account tokens are rotated in place. */
const TOKEN_FILE_LIFE_MS = 60_000;
const EXPIRY_MARGIN_MS = 10_000;

function base64(text: string | null | undefined): string | undefined {
  return text ? Buffer.from(text).toString('base64') : undefined;
}

function inline(data: string | undefined, path: string | undefined): string | undefined {
  return data ?? base64(path && readNamedFile(path));
}

interface Login {
  user: User;
  expiresAt: number;
}

/** A credential that is new and yet expired shows that this machine's clock is wrong. It is used until it is rejected. */
function renewalTime(expiresAt: number): number {
  return expiresAt > Date.now() ? expiresAt - EXPIRY_MARGIN_MS : Infinity;
}

async function logIn(config: ClusterConfig, signal: AbortSignal, timeoutMs: number): Promise<Login> {
  const { user: entry, server } = config;
  // As in kubectl, no credential crosses a network in the clear.
  if (server.protocol === 'http:' && !isLoopback(server.hostname))
    return { user: { name: 'user' }, expiresAt: Infinity };
  const provider = entry['auth-provider'];
  const isOidc = provider?.name === 'oidc';
  const user: User = {
    name: 'user',
    token: entry.tokenFile ? readNamedFile(entry.tokenFile).trim() : entry.token,
    certData: inline(entry['client-certificate-data'], entry['client-certificate']),
    keyData: inline(entry['client-key-data'], entry['client-key']),
    username: entry.username,
    password: entry.password,
    authProvider: isOidc ? undefined : provider,
  };
  if (isOidc && !user.token) {
    const token = await idTokenOf(config, provider.config ?? {}, Date.now() + EXPIRY_MARGIN_MS);
    return { user: { ...user, token }, expiresAt: renewalTime(expiryOfIdToken(token)) };
  }
  if (!entry.exec || user.token)
    return { user, expiresAt: entry.tokenFile ? Date.now() + TOKEN_FILE_LIFE_MS : Infinity };

  const credential = await runExecPlugin(entry.exec, config, { signal, timeoutMs });
  return {
    user: {
      ...user,
      token: credential.token ?? undefined,
      certData: base64(credential.clientCertificateData) ?? user.certData,
      keyData: base64(credential.clientKeyData) ?? user.keyData,
    },
    expiresAt: renewalTime(Date.parse(credential.expirationTimestamp ?? '')),
  };
}

/** One KubeConfig to a login: it keeps its first agent, and with it the first client certificate. */
function toKubeConfig({ server, cluster, authority }: ClusterConfig, user: User): KubeConfig {
  const kubeConfig = new KubeConfig();
  kubeConfig.loadFromClusterAndUser(
    {
      name: 'cluster',
      server: server.origin,
      caData: base64(authority),
      skipTLSVerify: server.protocol === 'http:' || Boolean(cluster['insecure-skip-tls-verify']),
      tlsServerName: cluster['tls-server-name'],
      proxyUrl: cluster['proxy-url'] ?? proxyFromEnvironment(server, process.env),
    },
    user,
  );
  return kubeConfig;
}

/** Keeps one login for all requests, and renews it when it expires or is rejected. */
export class Credentials {
  #config: ClusterConfig;
  readonly #reload: () => ClusterConfig;
  readonly #signal: AbortSignal;
  readonly #limits: TimeLimits;
  #current: Promise<KubeConfig> | undefined;
  #agent: Agent | undefined;
  #obtainedAt = 0;
  #renewAt = 0;

  constructor(config: ClusterConfig, reload: () => ClusterConfig, signal: AbortSignal, limits: TimeLimits) {
    this.#limits = limits;
    this.#config = config;
    this.#reload = reload;
    this.#signal = signal;
    // Its idle connections would stay open for as long as the other end lets them.
    signal.addEventListener('abort', () => this.#agent?.destroy());
  }

  async requestOptions(): Promise<RequestOptions> {
    // The first login is waited for: nothing is shown yet, and a command must outlast its user's visit to a browser.
    this.#current ??= this.#renew();
    if (Date.now() >= this.#renewAt) this.#current = this.#renewInTime();
    const kubeConfig = await this.#current;
    const options: RequestOptions = {
      headers: impersonationHeaders(this.#config.user),
      // Go trusts any certificate that it is given as an authority, and OpenSSL by default only a root.
      allowPartialTrustChain: Boolean(this.#config.authority),
    };
    await kubeConfig.applyToHTTPSOptions(options).catch((cause: unknown) => {
      const message = `The login could not be renewed (${maskText(messageOf(cause))}): log in again.`;
      throw new ProbedeckError('login-expired', message, { cause });
    });
    // A request may outlive its engine, and nothing would then track the change that it makes.
    if (this.#signal.aborted)
      throw new ProbedeckError(
        'unreachable',
        `The context "${this.#config.context}" was disconnected during the request. Try again.`,
      );
    // Without this, the library's agent makes a new TLS connection for every request.
    this.#agent = Object.assign(options.agent as Agent, { keepAlive: true });
    return options;
  }

  /** The cluster returned 401. */
  rejected(): void {
    this.#renewAt = Math.min(this.#renewAt, this.#obtainedAt + this.#limits.loginIntervalMs);
  }

  /** A plugin that takes long runs on, but requests stop waiting for it, so that the user learns what is wrong. */
  #renewInTime(): Promise<KubeConfig> {
    this.#reloadConfig();
    const renewal = this.#renew();
    return new Promise((resolve, reject) => {
      const patience = setTimeout(() => {
        const { exec } = this.#config.user;
        const message = exec
          ? `The login plugin ${basename(exec.command)} has not finished: check whether it is waiting for you to log in.`
          : 'The OIDC login could not be renewed: the provider has not responded yet.';
        reject(new ProbedeckError('login-expired', message));
      }, this.#limits.loginWaitMs);
      void renewal.then(resolve, reject).finally(() => {
        clearTimeout(patience);
        this.#current = renewal;
      });
    });
  }

  async #renew(): Promise<KubeConfig> {
    this.#renewAt = this.#obtainedAt = Infinity;
    let expiresAt = 0;
    try {
      const login = await logIn(this.#config, this.#signal, this.#limits.loginMs);
      expiresAt = login.expiresAt;
      return toKubeConfig(this.#config, login.user);
    } finally {
      this.#obtainedAt = Date.now();
      this.#renewAt = Math.max(expiresAt, this.#obtainedAt + this.#limits.loginIntervalMs);
    }
  }

  /** Logging in again rewrites the kubeconfig. Its credentials are never sent to another server than the first. */
  #reloadConfig(): void {
    try {
      const config = this.#reload();
      if (config.server.href === this.#config.server.href) this.#config = config;
    } catch {
      // The file may be half written, or gone; the login that was read before is still worth a try.
    }
  }
}
