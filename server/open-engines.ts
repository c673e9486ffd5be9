import { openDatabase, openScratchDatabase } from '@/lib/history/database';
import { unfinishedContexts } from '@/lib/history/unfinished';
import type { Config } from '@/lib/config/config';
import { ContextCatalog, chooseOffer, type ContextEntry } from '@/lib/engine/contexts/context-catalog';
import { Engine } from '@/lib/engine/engine';
import { EnginePool } from '@/lib/engine/engine-pool';
import type { RenderedCheckout } from '@/lib/engine/git/rendered-checkout';
import { Siblings } from '@/lib/engine/siblings';
import type { Log } from '@/lib/log/log';
import { openMetrics, openSource, type MetricsOptions, type SourceOptions } from '@/lib/engine/open-source';
import type { Source } from '@/lib/sources/source';
import { engineLogging } from './logging/engine-logging';

export interface EnginesOptions {
  source: SourceOptions;
  metrics: MetricsOptions;
  config: Config;
  dataFolder: string;
  readOnly: boolean;
  historyDays?: number;
  label: string | null;
  log: Log;
  checkout?: RenderedCheckout;
}

/** With no -n, the namespaces are those that the config file gives the context, whose name only the kubeconfig knows. */
async function openHome(given: SourceOptions, config: Config): Promise<Source> {
  const source = await openSource(given, config);
  if (source.context === null || given.namespaces.length > 0) return source;
  const namespaces = config.contexts.get(source.context)?.namespaces;
  return namespaces ? openSource({ ...given, namespaces }, config) : source;
}

/** A text log shows no fields, so its messages must name a context that is not the home one. */
function prefixed(context: string, log: Log): Log {
  return {
    ...log,
    warn: (message, fields) => log.warn(`${context}: ${message}`, fields),
    error: (message, fields, thrown) => log.error(`${context}: ${message}`, fields, thrown),
  };
}

/** Nothing is sent to any cluster before they are started. */
export async function openEngines(options: EnginesOptions): Promise<EnginePool> {
  const { source: given, metrics, config, dataFolder, readOnly, historyDays, label, log } = options;
  const source = await openHome(given, config);
  const catalog = new ContextCatalog({
    kubeconfig: { kubeconfig: given.kubeconfig, env: process.env },
    home: source.context,
    offer: chooseOffer(config.offerContexts, { pinned: given.context !== undefined, signIn: config.signIn !== null }),
    settings: config.contexts,
  });
  const warning = catalog.warning();
  if (warning) log.warn(warning);

  const database = source.writer ? openDatabase(dataFolder) : openScratchDatabase();
  const shared = {
    config,
    database,
    historyDays,
    readOnly,
    checkout: options.checkout,
  };
  const siblings = new Siblings();
  const home = new Engine(
    {
      ...shared,
      source,
      restrictions: catalog.entries()[0]?.restrictions,
      metrics: openMetrics(source, metrics),
      label,
      ...engineLogging(log, source),
    },
    siblings,
  );

  // -n, --label and --prometheus describe the home context, and no other.
  const open = async ({ name, restrictions }: ContextEntry): Promise<Engine> => {
    const namespaces = config.contexts.get(name)?.namespaces ?? [];
    const other = await openSource({ ...given, context: name, namespaces }, config);
    return new Engine(
      {
        ...shared,
        source: other,
        restrictions,
        sharesDatabase: true,
        metrics: openMetrics(other, { kubeletMetrics: metrics.kubeletMetrics }),
        label: null,
        ...engineLogging(prefixed(name, log), other),
      },
      siblings,
    );
  };

  const unfinished = (): string[] => unfinishedContexts(database, Date.now());
  return new EnginePool({
    home,
    catalog,
    readOnly,
    open,
    unfinished,
    onError: (message) => log.error(message),
  });
}
