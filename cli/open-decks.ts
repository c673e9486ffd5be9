import { resolve } from 'node:path';
import { openDatabase, openScratchDatabase } from '@/lib/history/database';
import { unfinishedContexts } from '@/lib/history/unfinished';
import type { Config } from '@/lib/server/config/config';
import { Catalog, chooseOffer, type CatalogEntry } from '@/lib/server/contexts/catalog';
import { defaultDataFolder } from '@/lib/server/data-folder';
import { Deck } from '@/lib/server/deck';
import { Decks } from '@/lib/server/decks';
import { openMetrics, openSource, type SourceOptions } from '@/lib/server/open-source';
import type { Source } from '@/lib/sources/source';
import type { MetricsFlags } from './metrics-flags';
import { toSourceOptions, type SourceFlags } from './source-flags';
import { statusReporter } from './status-reporter';
import { complain } from './terminal';

export interface DeckFlags extends SourceFlags, MetricsFlags {
  readOnly?: boolean;
  dataDir?: string;
  historyDays?: number;
  label?: string;
}

/** With no -n, the namespaces are those that the config file gives the context, whose name only the kubeconfig knows. */
async function openHome(given: SourceOptions, config: Config): Promise<Source> {
  const source = await openSource(given, config);
  if (source.context === null || given.namespaces.length > 0) return source;
  const namespaces = config.contexts.get(source.context)?.namespaces;
  return namespaces ? openSource({ ...given, namespaces }, config) : source;
}

/** Nothing is sent to any cluster before they are started. */
export async function openDecks(flags: DeckFlags, config: Config): Promise<Decks> {
  const given = toSourceOptions(flags);
  const source = await openHome(given, config);
  const catalog = new Catalog({
    kubeconfig: { kubeconfig: given.kubeconfig, env: process.env },
    home: source.context,
    offer: chooseOffer(config.offerContexts, { pinned: flags.context !== undefined, signIn: false }),
    settings: config.contexts,
  });
  const warning = catalog.warning();
  if (warning) complain(warning);

  const database = source.writer ? openDatabase(resolve(flags.dataDir ?? defaultDataFolder())) : openScratchDatabase();
  const shared = {
    config,
    database,
    historyDays: flags.historyDays,
    readOnly: flags.readOnly ?? false,
    // Two contexts may lead to one cluster.
    onChanges: (): void => decks.connected().forEach((deck) => deck.noteChanges()),
  };
  const home = new Deck({
    ...shared,
    source,
    marks: catalog.entries()[0]?.marks,
    metrics: openMetrics(source, flags),
    label: flags.label ?? (flags.demo ? 'Recording of the practice cluster' : null),
    onStatus: statusReporter(complain),
    onError: complain,
  });

  // -n, --label and --prometheus describe the home context, and no other.
  const open = async ({ name, marks }: CatalogEntry): Promise<Deck> => {
    const namespaces = config.contexts.get(name)?.namespaces ?? [];
    const other = await openSource({ ...given, context: name, namespaces }, config);
    const report = (message: string): void => complain(`${name}: ${message}`);
    return new Deck({
      ...shared,
      source: other,
      marks,
      guest: true,
      metrics: openMetrics(other, { kubeletMetrics: flags.kubeletMetrics }),
      label: null,
      onStatus: statusReporter(report),
      onError: report,
    });
  };

  const unfinished = (): string[] => unfinishedContexts(database, Date.now());
  const decks: Decks = new Decks({ home, catalog, open, unfinished, onError: complain });
  return decks;
}
