import { messageOf } from '../model/api/errors';

/** Work that is repeated in the background. */
export interface Job {
  everyMs: number;
  /** A run is skipped while this is false. */
  when?(): boolean;
  run(): unknown;
}

interface JobState {
  job: Job;
  dueAt: number;
  running: boolean;
  lastError?: string;
}

/** Starts jobs that are due in the order given, from one timer. No job overlaps itself, and a failure stops nothing. */
export class Scheduler {
  readonly #onError: (message: string) => void;
  #timer: NodeJS.Timeout | undefined;

  /** `onError` is called once for a failure, however often it repeats. */
  constructor(onError: (message: string) => void) {
    this.#onError = onError;
  }

  start(jobs: Job[]): void {
    const tickMs = Math.min(...jobs.map(({ everyMs }) => everyMs));
    // A timer may fire a little early, which must not cost a job a whole tick.
    const nextTime = ({ everyMs }: Job): number => performance.now() + everyMs - tickMs / 2;
    const states = jobs.map((job): JobState => ({ job, dueAt: nextTime(job), running: false }));
    this.#timer = setInterval(() => {
      for (const state of states) {
        if (state.running || performance.now() < state.dueAt) continue;
        state.dueAt = nextTime(state.job);
        void this.#run(state);
      }
    }, tickMs);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  async #run(state: JobState): Promise<void> {
    state.running = true;
    try {
      if (state.job.when?.() ?? true) await state.job.run();
      state.lastError = undefined;
    } catch (error) {
      if (messageOf(error) !== state.lastError) this.#onError((state.lastError = messageOf(error)));
    } finally {
      state.running = false;
    }
  }
}
