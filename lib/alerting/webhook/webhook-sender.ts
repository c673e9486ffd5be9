import { MAX_QUEUED, type OutboxMessage, type Outbox } from '../../history/outbox';
import { formatSeconds } from '../../model/text/format';
import type { Log } from '../../log/log';
import { backoffMs } from '../../sources/backoff';
import { SEND_TIMEOUT_MS, send, type SendResult } from './send';

export const LEASE_MS = 6 * SEND_TIMEOUT_MS;
export const FIRST_RETRY_MS = 5000;
const MAX_RETRY_MS = 5 * 60_000;
const MAX_RETRY_AFTER_MS = 60 * 60_000;
/** By then a message would only mislead. */
export const GIVE_UP_MS = 6 * 60 * 60_000;

export interface WebhookSenderOptions {
  url: URL;
  outbox: Outbox;
  context: string;
  log: Log;
  now(): number;
}

/** Takes messages from the outbox to the webhook, and tries again where that may help. */
export class WebhookSender {
  readonly deliveries: Record<SendResult['result'], number> = { delivered: 0, retried: 0, dropped: 0 };
  readonly #options: WebhookSenderOptions;
  /** Done with, but still in the outbox, because the database failed. It must not be sent again. */
  #finished: OutboxMessage | null = null;

  constructor(options: WebhookSenderOptions) {
    this.#options = options;
  }

  post(text: string): void {
    const { outbox, now } = this.#options;
    if (outbox.add(text, now())) this.#drop(`${MAX_QUEUED} were already queued`);
  }

  /** Sends one message, if one is due. Calls must not overlap. */
  async deliver(): Promise<void> {
    const { url, outbox, context, log, now } = this.#options;
    this.#clearFinished();
    const message = outbox.take(now(), LEASE_MS);
    if (!message) return;
    const isLate = now() - message.createdAt > GIVE_UP_MS;
    const attempt = isLate ? null : await send(url, message.text, now());
    if (attempt?.result === 'retried') return this.#retry(message, attempt);

    if (!attempt) this.#drop(`it could not be delivered in ${formatSeconds(GIVE_UP_MS / 1000)}`);
    else if (attempt.result === 'dropped') this.#drop(`the webhook ${attempt.why}. Check PROBEDECK_WEBHOOK_URL`);
    else {
      this.deliveries.delivered++;
      log.note('A message was delivered to the webhook.', { context, attempts: message.attempts });
    }
    this.#finished = message;
    this.#clearFinished();
  }

  #retry({ id, attempts }: OutboxMessage, { why, retryAfterMs }: SendResult & { result: 'retried' }): void {
    const { outbox, context, log, now } = this.#options;
    const ownWaitMs = backoffMs(attempts - 1, FIRST_RETRY_MS, MAX_RETRY_MS);
    const waitMs = Math.max(ownWaitMs, Math.min(retryAfterMs, MAX_RETRY_AFTER_MS));
    this.deliveries.retried++;
    log.warn(`The webhook ${why}. The next attempt is in ${formatSeconds(waitMs / 1000)}.`, { context, attempts });
    outbox.postpone(id, now() + waitMs);
  }

  #drop(why: string): void {
    const { context, log } = this.#options;
    this.deliveries.dropped++;
    log.error(`A message was dropped: ${why}.`, { context });
  }

  #clearFinished(): void {
    if (this.#finished) this.#options.outbox.remove(this.#finished.id);
    this.#finished = null;
  }
}
