import { randomUUID } from 'node:crypto';
import type { Access } from '../model/api/container';
import { messageOf, ProbedeckError } from '../model/api/errors';
import { isoTime } from '../model/text/format';
import { sameJson } from '../model/collections/json';
import { maskPath } from '../model/masking/secrets';
import type { Actor } from '../model/api/people';
import type { ProbeTest } from '../model/probe/probe-test';
import type { TestRequest } from '../model/api/requests';
import type { Replica, WorkloadContainer } from '../model/kubernetes/workload';
import type { Source } from '../sources/source';
import { takeSamples } from './sampling';
import { planTest } from './test-plan';

const MAX_AT_ONCE = 10;
const KEPT_PER_CONTAINER = 5;
const KEPT_FOR_MS = 60 * 60_000;
const NO_PODS = 'These are files, so there is no pod to test.';

export interface ProbeTesterOptions {
  source: Source;
  /** Why no request may be sent, if none may. */
  readOnly: string | null;
  onChange(namespace: string): void;
}

interface Entry {
  test: ProbeTest;
  /** What ran when it was made. A test of another build says nothing of this one. */
  build: string;
}

function buildOf({ workload, spec }: WorkloadContainer): string {
  return `${workload.ref.uid} ${workload.record?.template.fingerprint ?? spec.image}`;
}

export function maskTest(test: ProbeTest): ProbeTest {
  return { ...test, endpoint: { ...test.endpoint, path: maskPath(test.endpoint.path) } };
}

/** "Test this probe". It sends nothing unless it is asked to. */
export class ProbeTester {
  readonly #options: ProbeTesterOptions;
  /** By container, newest first. */
  readonly #entries = new Map<string, Entry[]>();
  readonly #running = new Map<string, AbortController>();

  constructor(options: ProbeTesterOptions) {
    this.#options = options;
  }

  async access({ identity }: Actor, { workload }: WorkloadContainer): Promise<Access> {
    const { source, readOnly } = this.#options;
    const { caller } = source.clientFor(identity);
    if (!caller) return { allowed: false, reason: NO_PODS };
    return readOnly ? { allowed: false, reason: readOnly } : caller.access(workload.ref);
  }

  /** Not masked yet. */
  testsOf(container: WorkloadContainer): ProbeTest[] {
    return (this.#entries.get(container.id) ?? [])
      .filter(({ build }) => build === buildOf(container))
      .map(({ test }) => test);
  }

  /** Resolves once the test has begun. It takes the place of one that is still running on the same container. */
  async start(
    actor: Actor,
    container: WorkloadContainer,
    preferred: Replica[],
    request: TestRequest,
    latest: () => WorkloadContainer | undefined,
  ): Promise<ProbeTest> {
    const { source, readOnly, onChange } = this.#options;
    const { id, workload } = container;
    const access = await this.access(actor, container);
    const { caller } = source.clientFor(actor.identity);
    if (!access.allowed || !caller) {
      throw new ProbedeckError(readOnly ? 'read-only' : 'forbidden', access.allowed ? NO_PODS : access.reason);
    }
    const plan = planTest([...preferred, ...container.replicas], request);
    if (this.#running.size >= MAX_AT_ONCE && !this.#running.has(id)) {
      throw new ProbedeckError('too-many', `${MAX_AT_ONCE} tests are running already. Wait for one to end.`);
    }

    const { endpoint, asProbed, deadlineSeconds, note, replica } = plan;
    const test: ProbeTest = {
      id: randomUUID(),
      probe: request.probe,
      pod: replica.pod.ref.name,
      endpoint,
      asProbed,
      state: 'running',
      note,
      startedAt: isoTime(source.now()),
      deadlineSeconds,
      samples: [],
    };
    const update = (fields: Partial<ProbeTest>): void => {
      if (sameJson(test, { ...test, ...fields })) return;
      Object.assign(test, fields);
      onChange(workload.ref.namespace);
    };
    const control = this.#register(container, test);
    void takeSamples({
      plan,
      caller,
      signal: control.signal,
      now: () => source.now(),
      currentReplica: () => latest()?.replicas.find(({ pod }) => pod.ref.uid === replica.pod.ref.uid),
      report: (samples, waitingFor) =>
        update({ samples, state: waitingFor ? 'waiting' : 'running', note: waitingFor ?? note }),
    })
      .then(
        () => update({ state: 'done', note }),
        (error: unknown) =>
          update({ state: 'failed', note: control.signal.aborted ? 'A newer test replaced it.' : messageOf(error) }),
      )
      .finally(() => this.#running.get(id) === control && this.#running.delete(id));
    onChange(workload.ref.namespace);
    return test;
  }

  isTesting(): boolean {
    return this.#running.size > 0;
  }

  forgetOld(): void {
    const horizon = isoTime(this.#options.source.now() - KEPT_FOR_MS);
    for (const [id, entries] of this.#entries) {
      const kept = entries.filter(({ test }) => test.startedAt > horizon);
      if (kept.length > 0) this.#entries.set(id, kept);
      else this.#entries.delete(id);
    }
  }

  #register(container: WorkloadContainer, test: ProbeTest): AbortController {
    const { id } = container;
    const control = new AbortController();
    this.#running.get(id)?.abort();
    this.#running.set(id, control);
    this.#entries.set(
      id,
      [{ test, build: buildOf(container) }, ...(this.#entries.get(id) ?? [])].slice(0, KEPT_PER_CONTAINER),
    );
    return control;
  }
}
