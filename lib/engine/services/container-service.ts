import type { ChangeService } from '../../changes/change-service';
import type { ContainerDetail, ContainerPage, LogTail } from '../../model/api/container';
import { isProbedeckError, ProbedeckError } from '../../model/api/errors';
import type { ContainerHistory, HistoryRange, HistoryMark } from '../../model/api/history';
import type { Actor, Viewer } from '../../model/api/people';
import type { ProbeTest, ProbeTests } from '../../model/probe/probe-test';
import { TEST_PERMISSIONS } from '../../model/probe/test-route';
import type { ContainerQuery, TestRequest } from '../../model/api/requests';
import { readMaskedLog } from '../../sources/masked-log';
import { viewDetail } from '../views/container-detail';
import { ContainerSearch } from '../indexes/container-search';
import { lastEnded } from '../views/container-view';
import type { ReadParts } from '../parts';
import { asSeenBy } from '../views/viewer-assessment';

const MAX_CHANGES_MARKED = 50;
/** A rollout this soon after a change is that change's own. */
const SAME_MOMENT_MS = 10_000;

/** Everything that a user can read about containers. */
export class ContainerService {
  readonly #parts: ReadParts;
  readonly #changes: ChangeService;
  readonly #search: ContainerSearch;

  constructor(parts: ReadParts, changes: ChangeService) {
    this.#parts = parts;
    this.#changes = changes;
    this.#search = parts.index.keep(new ContainerSearch());
  }

  list(viewer: Viewer, query: ContainerQuery): ContainerPage {
    this.#parts.index.refreshForLists();
    const { rows, total, next } = this.#search.page(viewer, query);
    const containers = rows.map((row) => ({
      ...asSeenBy(viewer, row),
      activity: this.#parts.history.lastHourOf(row.container),
    }));
    return { containers, total, next, synced: this.#parts.source.status().synced };
  }

  get(viewer: Viewer, id: string): ContainerDetail {
    const { source, index, auditor, collector } = this.#parts;
    const row = index.byId(viewer, id);
    collector.markViewed(id);
    const { workload, spec } = row.container;
    const detail = viewDetail({ ...row, view: asSeenBy(viewer, row) }, index.contextOf(row.container));
    return {
      ...detail,
      ...(!viewer.canSee(detail.namespace, 'events') && { events: [], eventsWithheld: true }),
      findings: auditor.findingsOf(row),
      location: source.locate(workload.ref, spec.name, null),
    };
  }

  /** Of the named pod, or else of the one whose container ended last. */
  async previousLog(actor: Actor, id: string, podName?: string): Promise<LogTail> {
    const { replicas } = this.#parts.index.byId(actor, id).container;
    const replica = podName
      ? replicas.find(({ pod }) => pod.ref.name === podName)
      : (lastEnded(replicas) ?? replicas[0]);
    if (!replica)
      throw new ProbedeckError(
        'not-found',
        podName ? 'This container has no such pod.' : 'This container has no pods.',
      );
    return readMaskedLog(this.#parts.source.clientFor(actor.identity), replica, 'previous');
  }

  history(viewer: Viewer, id: string, range: HistoryRange): ContainerHistory {
    const history = this.#parts.history.historyOf(this.#parts.index.byId(viewer, id).container, range);
    const changes = this.#changes
      .list(viewer, { containerId: id, limit: MAX_CHANGES_MARKED })
      .changes.filter(({ createdAt, state }) => createdAt >= history.from && state !== 'failed')
      .map(({ createdAt, summary, undoes }): HistoryMark => ({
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
    const { index, evidence } = this.#parts;
    const { container, view } = index.byId(actor, id);
    const permissions = await evidence.tester.access(actor, container).then(
      (routes) => ({ access: routes.portforward.allowed ? routes.portforward : routes.proxy, routes }),
      // The results are stored here, and a test that an outage cut short must be readable during that outage.
      (error: unknown) => {
        if (!isProbedeckError(error)) throw error;
        return { access: { allowed: false, reason: error.message }, routes: null };
      },
    );
    return {
      ...permissions,
      tests: evidence.tests.of(container).filter(({ route }) => actor.canSee(view.namespace, TEST_PERMISSIONS[route])),
    };
  }

  async startTest(actor: Actor, id: string, request: TestRequest): Promise<ProbeTest> {
    const { index, evidence } = this.#parts;
    const { container, assessment } = index.byId(actor, id);
    const troubled = assessment?.observation.symptoms.map(({ replica }) => replica) ?? [];
    return evidence.tester.start(actor, container, troubled, request, () => index.find(id)?.container);
  }
}
