import type { WorkloadContainer } from '../model/kubernetes/workload';
import type { LogOf, Source } from '../sources/source';
import type { TriageContext } from '../triage/context';
import { readLog, type LogReading } from '../triage/signatures/log';
import type { Observation } from '../triage/symptoms/observation';
import type { Symptom } from '../triage/symptoms/symptom';

/** Reading a log costs the node some work, and each restart in a loop logs much the same. */
const REREAD_AFTER_MS = { soon: 10_000, late: 2 * 60_000 };
/** How often a log is read soon again. The first may be early in a start, or of an instance that failed another way. */
const EAGER_READS = 6;

interface Entry {
  podUid: string;
  endedAt: number | null;
  reading: LogReading | undefined;
  reads: number;
  readAt: number;
}

/** A pod that is held up before its container runs has no log. */
function withLog({ symptoms: [worst] }: Observation): Symptom | undefined {
  return !worst?.obstacle || worst.obstacle.stage === 'init' ? worst : undefined;
}

function endOf({ replica }: Symptom): number | null {
  return replica.status?.termination?.finishedAt ?? null;
}

/** The running instance's last lines do not explain the previous exit. Only an error that it has logged may. */
function errorsSoFar(reading: LogReading | undefined): LogReading | undefined {
  const lines = reading?.lines.filter(({ means, isStray }) => means !== 'waiting' && !isStray) ?? [];
  return reading && { ...reading, lines, guess: null };
}

/** Reads the logs of failing containers, and keeps only the lines that matter. */
export class LogReader {
  readonly #source: Source;
  readonly #entries = new Map<string, Entry>();

  constructor(source: Source) {
    this.#source = source;
  }

  of(containerId: string): Pick<TriageContext, 'log' | 'logIsDue'> {
    const entry = this.#entries.get(containerId);
    return { log: entry?.reading, logIsDue: !entry };
  }

  /** Given all that are in trouble, worst first, reads at most `most` of those that are due. Resolves to how many. */
  async read(troubled: Observation[], most: number, onRead: (container: WorkloadContainer) => void): Promise<number> {
    const present = new Map(troubled.map(({ container, symptoms }) => [container.id, symptoms]));
    for (const [id, { podUid }] of this.#entries) {
      if (!present.get(id)?.some(({ replica }) => replica.pod.ref.uid === podUid)) this.#entries.delete(id);
    }
    const due = troubled
      .flatMap((observation) => {
        const [{ container }, symptom] = [observation, withLog(observation)];
        return symptom ? { container, symptom, dueAt: this.#dueAt(container.id, symptom) } : [];
      })
      .filter(({ dueAt }) => dueAt <= Date.now())
      .sort((a, b) => a.dueAt - b.dueAt)
      .slice(0, most);
    await Promise.all(
      due.map(({ container, symptom }) => this.#readOne(container, symptom).then(() => onRead(container))),
    );
    return due.length;
  }

  #dueAt(id: string, symptom: Symptom): number {
    const entry = this.#entries.get(id);
    if (!entry) return 0;
    const eager = entry.reads < EAGER_READS && (entry.endedAt !== endOf(symptom) || !entry.reading?.lines.length);
    return entry.readAt + REREAD_AFTER_MS[eager ? 'soon' : 'late'];
  }

  async #readOne(container: WorkloadContainer, symptom: Symptom): Promise<void> {
    const { replica, ending } = symptom;
    const former = this.#entries.get(container.id);
    const read = async (of: LogOf): Promise<LogReading | undefined> => {
      // A verdict does without a log that cannot be had, and the container's screen says why.
      const text = (await this.#source.logTail(replica, of).catch(() => null))?.text;
      return typeof text === 'string' ? readLog(text, replica.pod.secrets) : undefined;
    };
    const reading =
      (await read(ending ? 'previous' : 'current')) ??
      former?.reading ??
      (ending && errorsSoFar(await read('current')));
    this.#entries.set(container.id, {
      podUid: replica.pod.ref.uid,
      endedAt: endOf(symptom),
      reading,
      reads: (former?.reads ?? 0) + 1,
      readAt: Date.now(),
    });
  }
}
