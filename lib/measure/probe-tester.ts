import { randomUUID } from 'node:crypto';
import type { Access } from '../model/api/container';
import { ProbedeckError } from '../model/api/errors';
import type { Actor } from '../model/api/people';
import type { TestRequest } from '../model/api/requests';
import { canonicalJson, sameJson } from '../model/collections/json';
import type { Replica, WorkloadContainer } from '../model/kubernetes/workload';
import type { ProbeTest } from '../model/probe/probe-test';
import type { TestRoute } from '../model/probe/test-route';
import { maskEndpoint } from '../model/probe/test-endpoint';
import { isoTime } from '../model/text/format';
import { shellQuote } from '../model/text/shell';
import type { Source } from '../sources/source';
import { runTest } from './run-test';
import { planTest, type TestPlan } from './test-plan';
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

interface Running {
  test: ProbeTest;
  /** The same for requests that would do the same. */
  key: string;
  control: AbortController;
}

function requireConfirmation({ replica, endpoint }: TestPlan, { confirm }: TestRequest): void {
  const shown = maskEndpoint(endpoint);
  if (shown.scheme !== 'exec' || confirm) return;
  const pod = replica.pod.ref.name;
  const exec = { pod, command: shown.command.map(shellQuote).join(' '), holdsSecret: !sameJson(shown, endpoint) };
  const message = `This test runs the probe's command in ${pod}. Send it again with "confirm": true.`;
  throw new ProbedeckError('confirmation-required', message, { exec });
}

/** "Test this probe". It sends nothing unless it is asked to. */
export class ProbeTester {
  readonly #options: ProbeTesterOptions;
  /** By container. */
  readonly #running = new Map<string, Running>();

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

  /** Resolves once the test has begun, or to the same test if it runs already. Another on the same container is ended. */
  async start(
    actor: Actor,
    container: WorkloadContainer,
    preferred: Replica[],
    request: TestRequest,
    latest: () => WorkloadContainer | undefined,
  ): Promise<ProbeTest> {
    const { source, readOnly, onUpdate } = this.#options;
    const { id } = container;
    const { caller } = source.clientFor(actor.identity);
    if (!caller) throw new ProbedeckError(readOnly ? 'read-only' : 'forbidden', NO_PODS);
    if (readOnly) throw new ProbedeckError('read-only', readOnly);
    const access = await this.access(actor, container);
    const plan = planTest([...preferred, ...container.replicas], request);
    const { endpoint, asProbed, deadlineSeconds, replica } = plan;
    const routes = chooseRoutes(plan, access, request.route);
    const command = endpoint.scheme === 'exec' ? await caller.expand(replica, endpoint.command) : [];
    requireConfirmation(plan, request);

    // Nothing is awaited from here on, so that two requests at once start one test.
    const key = canonicalJson([request.probe, replica.pod.ref.uid, endpoint, routes]);
    const former = this.#running.get(id);
    if (former?.key === key) return former.test;
    if (!former && this.#running.size >= MAX_AT_ONCE)
      throw new ProbedeckError('too-many', `${MAX_AT_ONCE} tests are running already. Wait for one to end.`);
    former?.control.abort();

    const test: ProbeTest = {
      id: randomUUID(),
      probe: request.probe,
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
    const running: Running = { test, key, control: new AbortController() };
    this.#running.set(id, running);
    onUpdate(container, test);
    void runTest({
      plan,
      routes,
      caller,
      command,
      signal: running.control.signal,
      now: () => source.now(),
      currentReplica: () => latest()?.replicas.find(({ pod }) => pod.ref.uid === replica.pod.ref.uid),
      update(fields) {
        const updated = { ...running.test, ...fields };
        if (!sameJson(running.test, updated)) onUpdate(container, (running.test = updated));
      },
    }).finally(() => this.#running.get(id) === running && this.#running.delete(id));
    return test;
  }

  isTesting(): boolean {
    return this.#running.size > 0;
  }
}
