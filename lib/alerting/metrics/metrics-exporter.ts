import { Registry } from 'prom-client';
import type { ContainerIndex } from '../../engine/indexes/container-index';
import type { Webhook } from '../webhook/webhook';
import type { EngineInternals } from '../../engine/internals';
import { ContainerTally } from './container-tally';
import { reportTo } from './definitions';
import { reportContainers, reportCache, reportChanges, reportIncidents, reportWebhook } from './collectors';

export interface MetricsExporterOptions {
  /** What a scraper must send. */
  token: string;
  /** Of every engine that is connected. */
  connected(): EngineInternals[];
  webhook: Webhook | null;
  stopping: AbortSignal;
}

/** Probedeck's own metrics, for Prometheus. */
export class MetricsExporter {
  readonly token: string;
  readonly #options: MetricsExporterOptions;
  readonly #tallies = new WeakMap<ContainerIndex, ContainerTally>();

  constructor(options: MetricsExporterOptions) {
    this.token = options.token;
    this.#options = options;
  }

  async scrape(): Promise<Response> {
    const { connected, webhook, stopping } = this.#options;
    const registry = new Registry();
    for (const internals of connected()) {
      const { name, synced } = internals.source.status();
      const report = reportTo(registry, name);
      reportCache(report, internals);
      reportChanges(report, internals);
      if (!synced) continue;
      const tally = this.#tallyOf(internals);
      await tally.catchUp(stopping);
      reportContainers(report, tally);
      reportIncidents(report, internals);
    }
    if (webhook) reportWebhook(reportTo(registry, webhook.context), webhook);
    const headers = { 'Content-Type': registry.contentType, 'Cache-Control': 'no-store' };
    return new Response(await registry.metrics(), { headers });
  }

  #tallyOf({ index, auditor }: EngineInternals): ContainerTally {
    index.refresh();
    const kept = this.#tallies.get(index);
    if (kept) return kept;
    const tally = index.keep(new ContainerTally(auditor));
    this.#tallies.set(index, tally);
    return tally;
  }
}
