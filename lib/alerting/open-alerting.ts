import { ProbedeckError } from '../model/api/errors';
import type { Config } from '../config/config';
import type { EnginePool } from '../engine/engine-pool';
import type { MetricsExporter } from './metrics/metrics-exporter';
import type { Log } from '../log/log';
import { Webhook } from './webhook/webhook';

export interface AlertingOptions {
  engines: EnginePool;
  config: Config;
  env: NodeJS.Dict<string>;
  /** Where the server listens. */
  origin: string;
  log: Log;
  stopping: AbortSignal;
}

/** Each of these allows changes. */
const WRITE_SECRETS = ['PROBEDECK_TOKEN', 'PROBEDECK_PROXY_SECRET'];

function badConfig(message: string): ProbedeckError {
  return new ProbedeckError('bad-config', message);
}

function openWebhook({ engines, config, env, origin, log }: AlertingOptions): Webhook | null {
  const address = env.PROBEDECK_WEBHOOK_URL?.trim();
  const { internals } = engines.home;
  // A config file serves every run, also those that look at files.
  if ((!config.webhook && !address) || internals.source.status().kind !== 'cluster') return null;
  if (!config.webhook)
    throw badConfig(
      'PROBEDECK_WEBHOOK_URL is set, but the config file has no webhook.namespaces. List the namespaces to send alerts for.',
    );
  if (!address) throw badConfig('The config file has a webhook. Set its address in PROBEDECK_WEBHOOK_URL.');
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw badConfig('PROBEDECK_WEBHOOK_URL must be an http or https address with no user or password in it.');

  const { namespaces } = config.webhook;
  for (const namespace of namespaces.filter((name) => name !== '*' && !internals.source.watches(name)))
    log.warn(
      `The webhook names the namespace ${namespace}, which Probedeck does not read, so its restart loops are not reported.`,
    );
  return new Webhook({ ...internals, url, namespaces, origin: config.url?.origin ?? origin, log });
}

/** Starts the webhook if there is one. Resolves to what serves /metrics, or to null if that is off. */
export async function openAlerting(options: AlertingOptions): Promise<MetricsExporter | null> {
  const { engines, env, stopping } = options;
  const webhook = openWebhook(options);
  webhook?.start(stopping);
  // A secret that was made from a file often ends in a newline, which no header can hold.
  const token = env.PROBEDECK_METRICS_TOKEN?.trim();
  if (!token) return null;
  const same = WRITE_SECRETS.find((name) => env[name]?.trim() === token);
  if (same)
    throw badConfig(`PROBEDECK_METRICS_TOKEN is the same as ${same}, which can make changes. Use a different token.`);
  const { MetricsExporter } = await import('./metrics/metrics-exporter');
  return new MetricsExporter({
    token,
    webhook,
    stopping,
    connected: () => engines.connected().map((engine) => engine.internals),
  });
}
