import type { Told } from '../../history/told';
import { isSome } from '../../model/some';
import type { Assessment } from '../../triage/assess';
import { lifetimeOf } from '../../triage/ending';
import type { Symptom } from '../../triage/trouble';
import type { Row, RowIndex } from '../row';
import { loopMessage, type Loop } from './messages';
import type { Site } from './slack-text';

/** Those that began together are found within moments of each other, and their logs are read. */
export const GATHER_MS = 4000;
/** A verdict of "unknown" often becomes another with the next event. */
export const VERDICT_WAIT_MS = 60_000;
export const MESSAGE_SPACING_MS = 60_000;
/** A container that has been out of trouble for this long can have a new loop. */
export const FORGET_MS = 30 * 60_000;
const RENEW_MS = 60_000;
const LONGEST_LIFE_SECONDS = 3600;

/** It has ended twice, and the second time within an hour of its start. */
function isLooping({ trouble, replica: { status } }: Symptom): boolean {
  if (trouble !== 'restarting' || !status) return false;
  const endings = status.restarts + Number(status.state !== 'running');
  return endings >= 2 && ((status.termination && lifetimeOf(status.termination)) ?? 0) < LONGEST_LIFE_SECONDS;
}

/** Not by its id, which differs between two servers that call one cluster by different names. */
function subjectOf({ view: { namespace, workload, name } }: Row): string {
  return `loop/${namespace}/${workload.kind}/${workload.name}/${name}`;
}

export interface LoopNewsOptions {
  site: Site;
  isNamed(namespace: string): boolean;
  post(text: string): void;
}

/** Finds the loops that nobody has told of, and puts all that are ripe into one message. */
export class LoopNews implements RowIndex {
  readonly #options: LoopNewsOptions;
  readonly #troubled = new Map<Row, Assessment>();
  #foundAt = new Map<string, number>();
  #toldAt = -Infinity;
  #renewedAt = -Infinity;

  constructor(options: LoopNewsOptions) {
    this.#options = options;
  }

  add(row: Row): void {
    if (row.assessment && this.#options.isNamed(row.view.namespace)) this.#troubled.set(row, row.assessment);
  }

  delete(row: Row): void {
    this.#troubled.delete(row);
  }

  gather(told: Told, now: number): void {
    const { site, post } = this.#options;
    if (now - this.#renewedAt >= RENEW_MS) {
      // First, so that a loop which outlasted a server's downtime is not new, and one that ended in it is forgotten.
      told.renewLoops([...this.#troubled.keys()].map(subjectOf), now, now - FORGET_MS);
      this.#renewedAt = now;
    }
    const untold = this.#loops().filter(({ subject }) => !told.has(subject));
    this.#foundAt = new Map(untold.map(({ subject }) => [subject, this.#foundAt.get(subject) ?? now]));

    const waited = ({ subject }: Loop): number => now - (this.#foundAt.get(subject) ?? now);
    const ripe = untold.filter((loop) => loop.verdict.cause !== 'unknown' || waited(loop) >= VERDICT_WAIT_MS);
    if (now - this.#toldAt < MESSAGE_SPACING_MS || !ripe.some((loop) => waited(loop) >= GATHER_MS)) return;
    told.claim(ripe, now, (fresh) => isSome(fresh) && post(loopMessage(site, fresh)));
    this.#toldAt = now;
  }

  /** Worst first. */
  #loops(): Loop[] {
    return [...this.#troubled]
      .filter(([, { evidence }]) => evidence.symptoms.some(isLooping))
      .sort(([, a], [, b]) => b.harm - a.harm)
      .map(([row, { verdict }]) => ({ subject: subjectOf(row), row, verdict }));
  }
}
