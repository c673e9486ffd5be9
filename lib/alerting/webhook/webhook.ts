import { createHash } from 'node:crypto';
import { ChangeStore } from '../../history/change-store';
import { Outbox } from '../../history/outbox';
import { AlertStore } from '../../history/alert-store';
import type { Viewer } from '../../model/api/people';
import { Scheduler } from '../../engine/scheduler';
import type { Log } from '../../log/log';
import { assessmentsFor } from '../../engine/views/viewer-assessment';
import type { EngineInternals } from '../../engine/internals';
import { ChangeAlerts } from './change-alerts';
import { WebhookSender } from './webhook-sender';
import { TroubleAlerts } from './trouble-alerts';

const COLLECT_EVERY_MS = 2000;
/** Slack takes one message a second. */
const DELIVER_EVERY_MS = 1000;

export interface WebhookOptions extends EngineInternals {
  url: URL;
  /** "*" among them stands for all. */
  namespaces: string[];
  /** Where its links lead. */
  origin: string;
  log: Log;
  now?(): number;
}

/** Posts one cluster's new incidents, restart loops and change outcomes to a chat channel. Nothing else waits for it. */
export class Webhook {
  readonly context: string;
  readonly #options: WebhookOptions;
  readonly #now: () => number;
  /** Stands for the address, which is a secret, in the database. */
  readonly #channel: string;
  readonly #outbox: Outbox;
  readonly #sender: WebhookSender;
  readonly #troubles: TroubleAlerts;
  readonly #changes: ChangeAlerts;

  constructor(options: WebhookOptions) {
    const { source, database, url, namespaces, origin, log, now = Date.now } = options;
    const context = source.status().name;
    this.context = context;
    this.#options = options;
    this.#now = now;
    this.#channel = createHash('sha256').update(url.href).digest('hex').slice(0, 16);
    this.#outbox = new Outbox(database, this.#channel);
    this.#sender = new WebhookSender({ url, outbox: this.#outbox, context, log, now });
    const shared = { linkBase: { origin, context }, post: (text: string): void => this.#sender.post(text) };
    this.#troubles = new TroubleAlerts(shared);
    this.#changes = new ChangeAlerts({
      ...shared,
      store: new ChangeStore(database),
      sourceKey: source.key,
      namespaces,
    });
  }

  start(stopping: AbortSignal): void {
    const { database, log } = this.#options;
    // The engine already reports the database's problem.
    const scheduler = new Scheduler(
      (message) => message === database.problem || log.error(message, { context: this.context }),
    );
    scheduler.start([
      { everyMs: COLLECT_EVERY_MS, run: () => this.collect() },
      { everyMs: DELIVER_EVERY_MS, run: () => this.deliver() },
    ]);
    stopping.addEventListener('abort', () => scheduler.stop());
  }

  /** Puts what is new into the outbox. It waits while the database fails, since that records what was reported. */
  collect(): void {
    const { source, index, database, namespaces } = this.#options;
    const cluster = source.identity();
    if (!cluster || database.problem) return;
    const reported = new AlertStore(database, this.#channel, cluster, namespaces);
    this.#changes.collect(reported, this.#now());
    if (source.status().state !== 'live') return;
    index.refresh();
    // The channel learns nothing of the other namespaces, not even through a root.
    const channel: Viewer = {
      canSee: (namespace, read) => namespaces.includes('*') || namespaces.includes(namespace) || read === 'nodes',
    };
    this.#troubles.collect(assessmentsFor(channel, index.troubled()), reported, this.#now());
  }

  async deliver(): Promise<void> {
    if (!this.#options.database.problem) await this.#sender.deliver();
  }

  counts(): { queued: number | null; deliveries: WebhookSender['deliveries'] } {
    return {
      queued: this.#options.database.problem ? null : this.#outbox.size(),
      deliveries: this.#sender.deliveries,
    };
  }
}
