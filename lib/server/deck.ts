import type { Database } from 'better-sqlite3';
import { ChangeService } from '../changes/change-service';
import { ChangeStore } from '../history/change-store';
import type { ContainerDetail, ContainerPage, LogTail } from '../model/container';
import { messageOf } from '../model/errors';
import { isoTime } from '../model/format';
import type { Viewer } from '../model/people';
import type { ContainerQuery } from '../model/requests';
import type { SourceStatus, Status, Topic } from '../model/status';
import type { Source } from '../sources/source';
import { Board } from './board';
import { viewDetail } from './container-detail';
import { searchContainers } from './container-search';
import { readLogTail } from './log-tail';
import { Notifier } from './notifier';

/** Browsers hear of changes this often at most, however busy the cluster. */
const FLUSH_MS = 400;
const AGE_MS = 2000;

export interface DeckOptions {
  source: Source;
  database: Database;
  readOnly: boolean;
  label: string | null;
  /** Hears of every change in the source's status. */
  onStatus?(status: SourceStatus): void;
  /** Hears of a failure in work that no request is waiting for. */
  onError(message: string): void;
}

function whyReadOnly({ source, readOnly }: DeckOptions): string | null {
  if (!source.writer) return 'These are files, not a cluster, so nothing can be changed.';
  return readOnly ? 'Probedeck was started with --read-only.' : null;
}

/** One source, wired to everything that reads or changes it. */
export class Deck {
  readonly changes: ChangeService;
  readonly #options: DeckOptions;
  readonly #notifier = new Notifier();
  readonly #board: Board;
  #timers: NodeJS.Timeout[] = [];
  #statusMayDiffer = false;
  #lastStatus = '';

  constructor(options: DeckOptions) {
    const { source, database } = options;
    this.#options = options;
    this.#board = new Board(source, (namespace) => this.#notifier.noteContainersIn(namespace));
    this.changes = new ChangeService({
      source,
      store: new ChangeStore(database),
      lookup: this.#board,
      readOnly: whyReadOnly(options),
      onChange: () => this.#notifier.note('changes'),
    });
  }

  start(): void {
    const { inventory } = this.#board;
    this.#options.source.start({
      upsert: (record) => inventory.upsert(record),
      remove: (uid) => inventory.remove(uid),
      statusChanged: () => (this.#statusMayDiffer = true),
    });
    this.#timers = [
      this.#every(FLUSH_MS, () => this.#flush()),
      this.#every(AGE_MS, () => this.#board.age()),
      this.#every(AGE_MS, () => this.changes.follower.follow()),
    ];
  }

  stop(): void {
    this.#timers.forEach(clearInterval);
    this.#options.source.stop();
    this.#options.database.close();
  }

  sourceStatus(): SourceStatus {
    return this.#options.source.status();
  }

  status(viewer: Viewer): Status {
    const { source, label } = this.#options;
    const views = this.#board.rows(viewer).map(({ view }) => view);
    const troubles: Status['troubles'] = { restarting: 0, unready: 0, flapping: 0, unchecked: 0 };
    for (const { trouble } of views) if (trouble) troubles[trouble]++;
    return {
      source: source.status(),
      label,
      readOnly: whyReadOnly(this.#options),
      now: isoTime(source.now()),
      containers: views.length,
      troubles,
      namespaces: [...new Set(views.map(({ namespace }) => namespace))].sort(),
      kinds: [...new Set(views.map(({ workload }) => workload.kind))].sort(),
    };
  }

  containers(viewer: Viewer, query: ContainerQuery): ContainerPage {
    return { ...searchContainers(this.#board.rows(viewer), query), synced: this.sourceStatus().synced };
  }

  container(viewer: Viewer, id: string): ContainerDetail {
    return viewDetail(this.#board.byId(viewer, id));
  }

  async previousLog(viewer: Viewer, id: string, pod?: string): Promise<LogTail> {
    return readLogTail(this.#options.source, this.#board.byId(viewer, id).container, pod);
  }

  subscribe(viewer: Viewer, send: (topics: Topic[]) => void): () => void {
    return this.#notifier.subscribe(viewer, send);
  }

  #flush(): void {
    this.#board.refresh();
    if (this.#statusMayDiffer) {
      this.#statusMayDiffer = false;
      const status = this.sourceStatus();
      if (JSON.stringify(status) !== this.#lastStatus) {
        this.#lastStatus = JSON.stringify(status);
        this.#notifier.note('status');
        this.#options.onStatus?.(status);
      }
    }
    this.#notifier.flush();
  }

  /** A failure is reported once, however often it repeats, and stops nothing. */
  #every(milliseconds: number, work: () => void | Promise<void>): NodeJS.Timeout {
    let lastFailure: string | undefined;
    const attempt = async (): Promise<void> => {
      try {
        await work();
        lastFailure = undefined;
      } catch (error) {
        if (messageOf(error) !== lastFailure) this.#options.onError((lastFailure = messageOf(error)));
      }
    };
    return setInterval(() => void attempt(), milliseconds);
  }
}
