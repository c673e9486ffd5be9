import { Registry } from 'prom-client';
import type { Board } from '../board';
import type { Webhook } from '../webhook/webhook';
import type { Workings } from '../workings';
import { BoardTally } from './board-tally';
import { reportTo } from './instruments';
import { reportBoard, reportCache, reportChanges, reportIncidents, reportWebhook } from './readings';

export interface ExporterOptions {
  /** What a scraper must send. */
  token: string;
  /** Of every deck that is connected. */
  connected(): Workings[];
  webhook: Webhook | null;
  stopping: AbortSignal;
}

/** Probedeck's own metrics, for Prometheus. */
export class Exporter {
  readonly token: string;
  readonly #options: ExporterOptions;
  readonly #tallies = new WeakMap<Board, BoardTally>();

  constructor(options: ExporterOptions) {
    this.token = options.token;
    this.#options = options;
  }

  async scrape(): Promise<Response> {
    const { connected, webhook, stopping } = this.#options;
    const registry = new Registry();
    for (const workings of connected()) {
      const { name, synced } = workings.source.status();
      const report = reportTo(registry, name);
      reportCache(report, workings);
      reportChanges(report, workings);
      if (!synced) continue;
      const tally = this.#tallyOf(workings.board);
      await tally.catchUp(stopping);
      reportBoard(report, tally);
      reportIncidents(report, workings);
    }
    if (webhook) reportWebhook(reportTo(registry, webhook.context), webhook);
    const headers = { 'Content-Type': registry.contentType, 'Cache-Control': 'no-store' };
    return new Response(await registry.metrics(), { headers });
  }

  #tallyOf(board: Board): BoardTally {
    board.refresh();
    const kept = this.#tallies.get(board);
    if (kept) return kept;
    const tally = new BoardTally(board.auditor);
    board.keep(tally);
    this.#tallies.set(board, tally);
    return tally;
  }
}
