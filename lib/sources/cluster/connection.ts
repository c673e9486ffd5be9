import { createHash } from 'node:crypto';
import { messageOf } from '../../model/errors';
import type { Manifest } from '../../model/manifest';
import type { ClusterIdentity } from '../../model/records';
import type { ApiClient } from './api-client';
import { ApiError, hasStatus } from './api-error';
import { Backoff, pause } from './backoff';
import type { ClusterConfig } from './kubeconfig';

const HEARTBEAT_MS = 10_000;
const HEARTBEAT_TIMEOUT_MS = 10_000;
/** The Date header has whole seconds, and took time to arrive. */
const SMALLEST_SKEW_MS = 3000;

/** Null where the answer is "you may not ask", or the cluster is too old to know the question. */
async function ifAllowed<Value>(request: Promise<Value>): Promise<Value | null> {
  try {
    return await request;
  } catch (error) {
    if (hasStatus(error, 403, 404)) return null;
    throw error;
  }
}

/** Who and where we are, and whether the cluster still answers: a watch that has gone silent cannot tell. */
export class Connection {
  identity: ClusterIdentity | null = null;
  user: string | null;
  problem: string | null = null;
  /** How far the cluster's clock is ahead of this machine's. */
  skewMs = 0;

  readonly #client: ApiClient;
  readonly #config: ClusterConfig;

  constructor(client: ApiClient, config: ClusterConfig) {
    this.#client = client;
    this.#config = config;
    this.user = config.userName ?? null;
  }

  async run(signal: AbortSignal, handlers: { onConnected(): void; onChange(): void }): Promise<void> {
    const backoff = new Backoff(500, 5000);
    while (!signal.aborted) {
      let waitMs = HEARTBEAT_MS;
      try {
        await this.#heartbeat(signal);
        if (!this.identity) {
          await this.#introduce(signal);
          handlers.onConnected();
        }
        this.problem = null;
        backoff.reset();
      } catch (error) {
        if (signal.aborted) return;
        this.problem = messageOf(error);
        waitMs = backoff.next(error instanceof ApiError ? error.retryAfterMs : 0);
      }
      handlers.onChange();
      await pause(waitMs, signal);
    }
  }

  async #heartbeat(signal: AbortSignal): Promise<void> {
    const reply = await ifAllowed(this.#client.json({ path: '/version', signal, timeoutMs: HEARTBEAT_TIMEOUT_MS }));
    const skewMs = Date.parse(reply?.headers.date ?? '') - Date.now();
    this.skewMs = Math.abs(skewMs) >= SMALLEST_SKEW_MS ? skewMs : 0;
  }

  async #introduce(signal: AbortSignal): Promise<void> {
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
