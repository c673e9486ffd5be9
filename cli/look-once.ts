import { openScratchDatabase } from '@/lib/history/database';
import { ProbedeckError } from '@/lib/model/errors';
import type { Viewer } from '@/lib/model/people';
import type { SourceStatus } from '@/lib/model/status';
import { loadConfig } from '@/lib/server/config/config';
import { Deck } from '@/lib/server/deck';
import { openMetrics, openSource } from '@/lib/server/open-source';
import type { MetricsFlags } from './metrics-flags';
import { toSourceOptions, type SourceFlags } from './source-flags';
import { complain } from './terminal';

export const WHOLE_VIEW: Viewer = { canSee: () => true };

/** Reads the source whole, says what is missing from it, and lets `work` look. Nothing is kept or changed. */
export async function lookOnce<Result>(
  flags: SourceFlags & MetricsFlags,
  work: (deck: Deck) => Promise<Result>,
): Promise<Result> {
  const config = loadConfig(flags.config);
  const source = await openSource(toSourceOptions(flags), config);
  let onStatus: (status: SourceStatus) => void;
  const settled = new Promise<SourceStatus>((resolve) => {
    onStatus = (status): unknown => (status.synced || status.problem) && resolve(status);
  });
  const deck = new Deck({
    source,
    config,
    database: openScratchDatabase(),
    metrics: openMetrics(source, flags),
    readOnly: true,
    label: null,
    onStatus: (status) => onStatus(status),
    onError: complain,
  });
  deck.start();
  try {
    // Files are whole at once, and need not wait for the first news of the status.
    const { problem, gaps } = source.status().synced ? source.status() : await settled;
    if (problem) throw new ProbedeckError('unreachable', problem);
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
