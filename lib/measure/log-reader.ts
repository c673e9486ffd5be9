import type { Source } from '../sources/source';
import type { Evidence } from '../triage/evidence';
import { readLogClues, type LogClues } from '../triage/log-clues';

/** A log costs the node some work, and every turn of a loop says much the same. */
const REREAD_AFTER_MS = { found: 2 * 60_000, missed: 10_000, missedAgain: 2 * 60_000 };

interface Reading {
  podUid: string;
  clues: LogClues | undefined;
  dueAt: number;
}

/** Reads the logs of containers in trouble, and keeps only their clues. */
export class LogReader {
  readonly #source: Source;
  readonly #readings = new Map<string, Reading>();

  constructor(source: Source) {
    this.#source = source;
  }

  cluesOf(containerId: string): LogClues | undefined {
    return this.#readings.get(containerId)?.clues;
  }

  /** Given all that are in trouble, worst first, reads at most `most` of those that are due. Resolves to how many. */
  async read(troubled: Evidence[], most: number): Promise<number> {
    const present = new Map(troubled.map(({ container, symptoms }) => [container.id, symptoms]));
    for (const [id, { podUid }] of this.#readings) {
      if (!present.get(id)?.some(({ replica }) => replica.pod.ref.uid === podUid)) this.#readings.delete(id);
    }
    const dueAt = ({ container }: Evidence): number => this.#readings.get(container.id)?.dueAt ?? 0;
    const due = troubled
      .filter((evidence) => dueAt(evidence) <= Date.now())
      .sort((a, b) => dueAt(a) - dueAt(b))
      .slice(0, most);
    await Promise.all(due.map((evidence) => this.#readOne(evidence)));
    return due.length;
  }

  async #readOne({ container, symptoms: [{ replica, trouble }] }: Evidence): Promise<void> {
    const former = this.#readings.get(container.id);
    // A verdict does without a log that cannot be had, and the container's screen says why.
    const log = await this.#source
      .logTail(replica, trouble === 'restarting' ? 'previous' : 'current')
      .catch(() => null);
    const clues = typeof log?.text === 'string' ? readLogClues(log.text) : undefined;
    const wait = REREAD_AFTER_MS[clues ? 'found' : former ? 'missedAgain' : 'missed'];
    this.#readings.set(container.id, {
      podUid: replica.pod.ref.uid,
      clues: clues ?? former?.clues,
      dueAt: Date.now() + wait,
    });
  }
}
