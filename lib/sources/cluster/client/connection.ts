import { createHash } from 'node:crypto';
import { messageOf } from '../../../model/api/errors';
import type { Manifest } from '../../../model/kubernetes/manifest';
import type { ClusterIdentity } from '../../../model/kubernetes/records';
import { Backoff, pause } from '../../backoff';
import type { ApiClient } from './api-client';
import { ApiError, hasStatus, networkFailureOf } from './api-error';
import { estimateSkew } from './clock-skew';
import type { ClusterConfig } from '../kubeconfig/kubeconfig';
import type { TimeLimits } from '../time-limits';

interface ConnectionHandlers {
  onConnected(): void;
  /** It answers after a time in which connections may have died unnoticed. */
  onReconnected(): void;
  onChange(): void;
}

/** Null where the answer is "you may not ask", or the cluster is too old to know the question. */
async function ifAllowed<Value>(request: Promise<Value>): Promise<Value | null> {
  try {
    return await request;
  } catch (error) {
    if (hasStatus(error, 403, 404)) return null;
    throw error;
  }
}

/** Identifies the user and the cluster, and checks that the cluster still responds, which a quiet watch does not show. */
export class Connection {
  identity: ClusterIdentity | null = null;
  user: string | null;
  /** How far the cluster's clock is ahead of this machine's. */
  skewMs = 0;

  readonly #client: ApiClient;
  readonly #config: ClusterConfig;
  readonly #limits: TimeLimits;
  #failure: unknown = null;
  #answeredAt = Infinity;

  constructor(client: ApiClient, config: ClusterConfig, limits: TimeLimits) {
    this.#limits = limits;
    this.#client = client;
    this.#config = config;
    this.user = config.userName ?? null;
  }

  get problem(): string | null {
    if (this.#failure) return messageOf(this.#failure);
    return this.#hasSlept() ? `The cluster "${this.#config.context}" has not responded recently.` : null;
  }

  async run(signal: AbortSignal, handlers: ConnectionHandlers): Promise<void> {
    const { heartbeatMs, firstRetryMs } = this.#limits;
    const backoff = new Backoff(2 * firstRetryMs, heartbeatMs / 2);
    while (!signal.aborted) {
      let waitMs = heartbeatMs;
      try {
        await this.#heartbeat(signal);
        if (!this.identity) {
          await this.#identify(signal);
          handlers.onConnected();
        } else if (networkFailureOf(this.#failure) || this.#hasSlept()) handlers.onReconnected();
        this.#failure = null;
        this.#answeredAt = Date.now();
        backoff.reset();
      } catch (error) {
        if (signal.aborted) return;
        this.#failure = error;
        waitMs = backoff.next(error instanceof ApiError ? error.retryAfterMs : 0);
      }
      handlers.onChange();
      await pause(waitMs, signal);
    }
  }

  /** Timers stand still while a laptop sleeps, so only the wall clock shows how long ago the last answer came. */
  #hasSlept(): boolean {
    const { heartbeatMs, heartbeatTimeoutMs, loginWaitMs } = this.#limits;
    return Date.now() - this.#answeredAt > heartbeatMs + heartbeatTimeoutMs + loginWaitMs;
  }

  async #heartbeat(signal: AbortSignal): Promise<void> {
    const sentAt = Date.now();
    const timeoutMs = this.#limits.heartbeatTimeoutMs;
    const reply = await ifAllowed(this.#client.json({ path: '/version', signal, timeoutMs }));
    const date = Date.parse(reply?.headers.date ?? '');
    this.skewMs = estimateSkew(this.skewMs, { date, sentAt, receivedAt: Date.now() });
  }

  async #identify(signal: AbortSignal): Promise<void> {
    const [self, system] = await Promise.all([
      ifAllowed(
        this.#client.json<{ status: { userInfo: { username?: string } } }>({
          method: 'POST',
          path: '/apis/authentication.k8s.io/v1/selfsubjectreviews',
          body: { apiVersion: 'authentication.k8s.io/v1', kind: 'SelfSubjectReview' },
          signal,
        }),
      ),
      ifAllowed(this.#client.json<Manifest>({ path: '/api/v1/namespaces/kube-system', signal })),
    ]);
    const { server, authority = '' } = this.#config;
    this.user = self?.body.status.userInfo.username ?? this.user;
    this.identity = {
      uid: system?.body.metadata.uid ?? null,
      address: createHash('sha256').update(`${server.href}\n${authority.trim()}`).digest('hex'),
    };
  }
}
