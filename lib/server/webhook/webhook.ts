import { createHash } from 'node:crypto';
import { ChangeStore } from '../../history/change-store';
import { Outbox } from '../../history/outbox';
import { Told } from '../../history/told';
import type { Viewer } from '../../model/people';
import { Chores } from '../chores';
import type { Log } from '../log/log';
import { assessmentsFor } from '../own-view';
import type { Workings } from '../workings';
import { ChangeNews } from './change-news';
import { Courier } from './courier';
import { TroubleNews } from './trouble-news';

const GATHER_EVERY_MS = 2000;
/** Slack takes one message a second. */
const DELIVER_EVERY_MS = 1000;

export interface WebhookOptions extends Workings {
  url: URL;
  /** "*" among them stands for all. */
  namespaces: string[];
  /** Where its links lead. */
  origin: string;
  log: Log;
  now?(): number;
}

/** Tells a chat channel of one cluster's new incidents and loops, and of what came of its changes. Nothing else waits for it. */
export class Webhook {
  readonly context: string;
  readonly #options: WebhookOptions;
  readonly #now: () => number;
  /** Stands for the address, which is a secret, in the database. */
  readonly #channel: string;
  readonly #outbox: Outbox;
  readonly #courier: Courier;
  readonly #troubles: TroubleNews;
  readonly #changes: ChangeNews;

  constructor(options: WebhookOptions) {
    const { source, database, url, namespaces, origin, log, now = Date.now } = options;
    const context = source.status().name;
    this.context = context;
    this.#options = options;
    this.#now = now;
    this.#channel = createHash('sha256').update(url.href).digest('hex').slice(0, 16);
    this.#outbox = new Outbox(database, this.#channel);
    this.#courier = new Courier({ url, outbox: this.#outbox, context, log, now });
    const shared = { site: { origin, context }, post: (text: string): void => this.#courier.post(text) };
    this.#troubles = new TroubleNews(shared);
    this.#changes = new ChangeNews({ ...shared, store: new ChangeStore(database), sourceKey: source.key, namespaces });
  }

  start(stopping: AbortSignal): void {
    const { database, log } = this.#options;
    // The deck tells of the database's problem.
    const chores = new Chores(
      (message) => message === database.problem || log.error(message, { context: this.context }),
    );
    chores.every(GATHER_EVERY_MS, () => this.gather());
    chores.every(DELIVER_EVERY_MS, () => this.deliver());
    stopping.addEventListener('abort', () => chores.stop());
  }

  /** Puts what is new into the outbox. Without the database it could not know what is, and so waits. */
  gather(): void {
    const { source, board, database, namespaces } = this.#options;
    const cluster = source.identity();
    if (!cluster || database.problem) return;
    const told = new Told(database, this.#channel, cluster, namespaces);
    this.#changes.gather(told, this.#now());
    if (source.status().state !== 'live') return;
    board.refresh();
    // The channel learns nothing of the other namespaces, not even through a root.
    const channel: Viewer = {
      canSee: (namespace, sight) => namespaces.includes('*') || namespaces.includes(namespace) || sight === 'nodes',
    };
    this.#troubles.gather(assessmentsFor(channel, board.troubled()), told, this.#now());
  }

  async deliver(): Promise<void> {
    if (!this.#options.database.problem) await this.#courier.deliver();
  }

  counts(): { queued: number | null; deliveries: Courier['deliveries'] } {
    return {
      queued: this.#options.database.problem ? null : this.#outbox.size(),
      deliveries: this.#courier.deliveries,
    };
  }
}
