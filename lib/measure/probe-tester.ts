import { randomUUID } from 'node:crypto';
import type { Access } from '../model/api/container';
import { ProbedeckError } from '../model/api/errors';
import type { Actor } from '../model/api/people';
import type { TestRequest } from '../model/api/requests';
import { sameJson } from '../model/collections/json';
import type { Replica, WorkloadContainer } from '../model/kubernetes/workload';
import type { ProbeTest } from '../model/probe/probe-test';
import type { TestRoute } from '../model/probe/test-route';
import { maskEndpoint } from '../model/probe/test-endpoint';
import { isoTime } from '../model/text/format';
import type { Source } from '../sources/source';
import { keyOf, requireConfirmation, type PreparedTest } from './prepared-test';
import { runTest } from './run-test';
import { GENTLE_PACE, QUICK_PACE, type Pace } from './sampling';
import { planTest } from './test-plan';
import { chooseRoutes, describeRoute } from './test-routes';

const MAX_AT_ONCE = 10;
const NO_PODS = 'These are files, so there is no pod to test.';

export interface ProbeTesterOptions {
  source: Source;
  /** Why no request may be sent, if none may. */
  readOnly: string | null;
  /** Called when a test begins, and whenever it changes. */
  onUpdate(container: WorkloadContainer, test: ProbeTest): void;
}

export interface EndedTest {
  containerId: string;
  replica: Replica;
  test: ProbeTest;
  endedAt: number;
  /** To the API server and back. */
  roundTripSeconds: number;
}

interface RunOptions {
  latest(): WorkloadContainer | undefined;
  signal?: AbortSignal;
  onProgress?(test: ProbeTest): void;
}

interface Running {
  test: ProbeTest;
  key: string;
  control: AbortController;
  ended?: Promise<void>;
}

/** "Test this probe". It sends nothing unless it is asked to. */
export class ProbeTester {
  readonly #options: ProbeTesterOptions;
  /** By container. */
  readonly #running = new Map<string, Running>();
  #onEnd: ((ended: EndedTest) => void) | undefined;

  constructor(options: ProbeTesterOptions) {
    this.#options = options;
  }

  async access({ identity }: Actor, { workload }: WorkloadContainer): Promise<Record<TestRoute, Access>> {
    const { source, readOnly } = this.#options;
    const { caller } = source.clientFor(identity);
    const accessTo = async (route: TestRoute): Promise<Access> => {
      if (!caller) return { allowed: false, reason: NO_PODS };
      return readOnly ? { allowed: false, reason: readOnly } : caller.access(workload.ref, route);
    };
    const [proxy, portforward, exec] = await Promise.all([
      accessTo('proxy'),
      accessTo('portforward'),
      accessTo('exec'),
    ]);
    return { proxy, portforward, exec };
  }

  /** Sends nothing to the pod. Rejects where this person may not run the test, or no test can say anything. */
  async prepare(
    actor: Actor,
    container: WorkloadContainer,
    preferred: Replica[],
    request: TestRequest,
  ): Promise<PreparedTest> {
    const { source, readOnly } = this.#options;
    const { caller } = source.clientFor(actor.identity);
    if (!caller) throw new ProbedeckError(readOnly ? 'read-only' : 'forbidden', NO_PODS);
    if (readOnly) throw new ProbedeckError('read-only', readOnly);
    const access = await this.access(actor, container);
    const plan = planTest([...preferred, ...container.replicas], request);
    const routes = chooseRoutes(plan, access, request.route);
    const command = plan.endpoint.scheme === 'exec' ? await caller.expand(plan.replica, plan.endpoint.command) : [];
    return { container, probe: request.probe, plan, routes, caller, command };
  }

  /** Resolves once the test has begun, or to the same test if it runs already. Another on the same container is ended. */
  async start(
    actor: Actor,
    container: WorkloadContainer,
    preferred: Replica[],
    request: TestRequest,
    latest: RunOptions['latest'],
  ): Promise<ProbeTest> {
    const prepared = await this.prepare(actor, container, preferred, request);
    requireConfirmation(prepared.plan, request);

    // Nothing is awaited from here on, so that two requests at once start one test.
    const former = this.#running.get(container.id);
    if (former?.key === keyOf(prepared)) return former.test;
    former?.control.abort(new Error('A newer test replaced it.'));
    return this.#begin(prepared, QUICK_PACE, { latest }).test;
  }

  /** Waits for the container's other test, and resolves when its own has ended. The caller has had it confirmed. */
  async measure(prepared: PreparedTest, options: Required<RunOptions>): Promise<ProbeTest> {
    for (let other; (other = this.#running.get(prepared.container.id));) await other.ended;
    options.signal.throwIfAborted();
    const running = this.#begin(prepared, GENTLE_PACE, options);
    await running.ended;
    return running.test;
  }

  onEnd(listener: (ended: EndedTest) => void): void {
    this.#onEnd = listener;
  }

  isTesting(): boolean {
    return this.#running.size > 0;
  }

  #begin(prepared: PreparedTest, pace: Pace, { latest, signal, onProgress }: RunOptions): Running {
    const { source, onUpdate } = this.#options;
    const { container, probe, plan, routes, caller } = prepared;
    const { endpoint, asProbed, deadlineSeconds, replica } = plan;
    const { id } = container;
    if (!this.#running.has(id) && this.#running.size >= MAX_AT_ONCE)
      throw new ProbedeckError('too-many', `${MAX_AT_ONCE} tests are running already. Wait for one to end.`);

    const test: ProbeTest = {
      id: randomUUID(),
      probe,
      pod: replica.pod.ref.name,
      route: routes[0],
      endpoint: maskEndpoint(endpoint),
      asProbed,
      state: 'running',
      note: describeRoute(plan, routes[0]),
      startedAt: isoTime(source.now()),
      deadlineSeconds,
      samples: [],
    };
    const running: Running = { test, key: keyOf(prepared), control: new AbortController() };
    this.#running.set(id, running);
    onUpdate(container, test);
    running.ended = runTest({
      ...prepared,
      pace,
      signal: AbortSignal.any([running.control.signal, ...(signal ? [signal] : [])]),
      now: () => source.now(),
      currentReplica: () => latest()?.replicas.find(({ pod }) => pod.ref.uid === replica.pod.ref.uid),
      update(fields) {
        const updated = { ...running.test, ...fields };
        if (sameJson(running.test, updated)) return;
        onProgress?.(updated);
        onUpdate(container, (running.test = updated));
      },
    }).then(async () => {
      if (this.#running.get(id) === running) this.#running.delete(id);
      const endedAt = Math.floor(source.now());
      const roundTripSeconds = await caller.roundTripSeconds().catch(() => 0);
      this.#onEnd?.({ containerId: id, replica, test: running.test, endedAt, roundTripSeconds });
    });
    return running;
  }
}
