import { setTimeout } from 'node:timers/promises';
import { openScratchDatabase } from '@/lib/history/database';
import { ProbedeckError } from '@/lib/model/errors';
import { WHOLE_VIEW } from '@/lib/model/people';
import type { SourceStatus } from '@/lib/model/status';
import { loadConfig } from '@/lib/server/config/config';
import { Deck } from '@/lib/server/deck';
import { openMetrics, openSource } from '@/lib/server/open-source';
import type { Source } from '@/lib/sources/source';
import type { MetricsFlags } from './metrics-flags';
import { toSourceOptions, type SourceFlags } from './source-flags';
import { complain } from './terminal';

const LOOK_EVERY_MS = 100;
const LONGEST_FAULT_MS = 20_000;

/** A cluster that has never answered is given up at once. One that has is given time to get over a fault. */
async function untilWhole(source: Source): Promise<SourceStatus> {
  for (let wellAt = Date.now(); ; await setTimeout(LOOK_EVERY_MS)) {
    const status = source.status();
    if (!status.problem) wellAt = Date.now();
    else if (!source.identity() || Date.now() - wellAt > LONGEST_FAULT_MS)
      throw new ProbedeckError('unreachable', status.problem);
    if (status.synced && !status.problem) return status;
  }
}

/** Reads the source whole, says what is missing from it, and lets `work` look. Nothing is kept or changed. */
export async function lookOnce<Result>(
  flags: SourceFlags & MetricsFlags,
  work: (deck: Deck) => Promise<Result>,
): Promise<Result> {
  const config = await loadConfig(flags.config);
  const source = await openSource(toSourceOptions(flags), config);
  const deck = new Deck({
    source,
    config,
    database: openScratchDatabase(),
    metrics: openMetrics(source, flags),
    readOnly: true,
    label: null,

    onError: complain,
  });
  deck.start();
  try {
    const { gaps } = await untilWhole(source);
    for (const { message } of gaps) complain(message);
    // An empty answer would read as "all is well".
    if (gaps.some(({ code }) => code === 'forbidden') && deck.status(WHOLE_VIEW).containers === 0) {
      throw new ProbedeckError('forbidden', 'No container could be read.');
    }
    return await work(deck);
  } finally {
    deck.stop();
  }
}
