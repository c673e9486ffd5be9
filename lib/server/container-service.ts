import type { ChangeService } from '../changes/change-service';
import { viewTest } from '../measure/probe-tester';
import type { ContainerDetail, ContainerPage, LogTail } from '../model/container';
import { ProbedeckError } from '../model/errors';
import type { ContainerHistory, HistoryRange, Mark } from '../model/history';
import type { Actor, Viewer } from '../model/people';
import type { ProbeTest, ProbeTests } from '../model/probe-test';
import type { ContainerQuery, TestRequest } from '../model/requests';
import { readMaskedLog } from '../sources/masked-log';
import type { Source } from '../sources/source';
import { viewDetail } from './container-detail';
import { ContainerSearch } from './container-search';
import { lastEnded } from './container-view';
import type { Inquiry } from './inquiry';
import { asSeenBy } from './own-view';

const MOST_CHANGES_MARKED = 50;
/** A rollout this soon after a change is that change's own. */
const SAME_MOMENT_MS = 10_000;

/** All that a viewer may ask about containers. */
export class ContainerService {
  readonly #source: Source;
  readonly #inquiry: Inquiry;
  readonly #changes: ChangeService;
  readonly #search = new ContainerSearch();

  constructor(source: Source, inquiry: Inquiry, changes: ChangeService) {
    this.#source = source;
    this.#inquiry = inquiry;
    this.#changes = changes;
    inquiry.board.keep(this.#search);
  }

  list(viewer: Viewer, query: ContainerQuery): ContainerPage {
    this.#inquiry.board.refreshForLists();
    const { rows, total, next } = this.#search.page(viewer, query);
    const containers = rows.map((row) => ({
      ...asSeenBy(viewer, row),
      activity: this.#inquiry.chronicle.lastHourOf(row.container),
    }));
    return { containers, total, next, synced: this.#source.status().synced };
  }

  get(viewer: Viewer, id: string): ContainerDetail {
    const { board } = this.#inquiry;
    const row = board.byId(viewer, id);
    this.#inquiry.noteInterest(id);
    const { workload, spec } = row.container;
    const detail = viewDetail({ ...row, view: asSeenBy(viewer, row) }, board.contextOf(row.container));
    return {
      ...detail,
      ...(!viewer.canSee(detail.namespace, 'events') && { events: [], eventsWithheld: true }),
      findings: board.auditor.findingsOf(row),
      location: this.#source.locate(workload.ref, spec.name, null),
    };
  }

  /** Of the named pod, or else of the one whose container ended last. */
  async previousLog(actor: Actor, id: string, podName?: string): Promise<LogTail> {
    const { replicas } = this.#inquiry.board.byId(actor, id).container;
    const replica = podName
      ? replicas.find(({ pod }) => pod.ref.name === podName)
      : (lastEnded(replicas) ?? replicas[0]);
    if (!replica)
      throw new ProbedeckError(
        'not-found',
        podName ? 'This container has no such pod.' : 'This container has no pods.',
      );
    return readMaskedLog(this.#source.agentOf(actor.identity), replica, 'previous');
  }

  history(viewer: Viewer, id: string, range: HistoryRange): ContainerHistory {
    const history = this.#inquiry.chronicle.historyOf(this.#inquiry.board.byId(viewer, id).container, range);
    const changes = this.#changes
      .list(viewer, { containerId: id, limit: MOST_CHANGES_MARKED })
      .changes.filter(({ createdAt, state }) => createdAt >= history.from && state !== 'failed')
      .map(({ createdAt, summary, undoes }): Mark => ({
        at: createdAt,
        type: 'change',
        label: undoes ? `Undo: ${summary}` : summary,
      }));
    const rollouts = history.marks.filter(
      (rollout) => !changes.some(({ at }) => Math.abs(Date.parse(at) - Date.parse(rollout.at)) < SAME_MOMENT_MS),
    );
    return { ...history, marks: [...changes, ...rollouts].sort((a, b) => b.at.localeCompare(a.at)) };
  }

  async tests(actor: Actor, id: string): Promise<ProbeTests> {
    const { board, tester } = this.#inquiry;
    const { container, view } = board.byId(actor, id);
    const access = await tester.access(actor, container);
    return { access, tests: actor.canSee(view.namespace, 'tests') ? tester.testsOf(container).map(viewTest) : [] };
  }

  async startTest(actor: Actor, id: string, request: TestRequest): Promise<ProbeTest> {
    const { board, tester } = this.#inquiry;
    const { container, assessment } = board.byId(actor, id);
    const troubled = assessment?.observation.symptoms.map(({ replica }) => replica) ?? [];
    return viewTest(await tester.start(actor, container, troubled, request));
  }
}
