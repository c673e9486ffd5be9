import pLimit from 'p-limit';
import pMap from 'p-map';
import { execOf } from '../../measure/prepared-test';
import type { Risk } from '../../model/api/change';
import type { ContextRestrictions } from '../../model/api/context';
import { ProbedeckError } from '../../model/api/errors';
import {
  ATTEMPTS_PER_CALL,
  isPending,
  type MeasuredContainer,
  type Measurement,
  type MeasurementList,
} from '../../model/api/measurement';
import type { Actor } from '../../model/api/people';
import type { MeasurementRequest } from '../../model/api/requests';
import { visible } from '../../model/text/visible';
import { planContainer, type ContainerPlan } from '../measurements/measurement-plan';
import { MeasurementRun } from '../measurements/measurement-run';
import type { ReadParts } from '../parts';

const CONTAINERS_AT_ONCE = 4;
const PLANS_AT_ONCE = 8;
const ENDED_KEPT = 10;
const MAX_REASONS_SHOWN = 3;

interface Planned extends ContainerPlan {
  subject: Pick<MeasuredContainer, 'containerId' | 'namespace' | 'workload' | 'name'>;
}

function reasonsOf(refusals: ProbedeckError[]): string {
  return [...new Set(refusals.map(({ message }) => message))].slice(0, MAX_REASONS_SHOWN).join(' ');
}

function toMeasured({ subject, calls, refusals }: Planned): MeasuredContainer {
  return {
    ...subject,
    state: calls.length > 0 ? 'waiting' : 'skipped',
    reason: reasonsOf(refusals) || null,
    calls: calls.map(({ probes, prepared }) => ({
      probes,
      command: execOf(prepared.plan)?.command ?? null,
      attempts: 0,
    })),
  };
}

function commandRisks({ subject: { namespace, workload, name }, calls }: Planned): Risk[] {
  return calls.flatMap(({ prepared }) => {
    const exec = execOf(prepared.plan);
    if (!exec) return [];
    const secret = exec.holdsSecret ? " It contains a secret, which the cluster's audit log may record." : '';
    const message = `A command runs ${ATTEMPTS_PER_CALL} times in container ${name} of ${namespace}/${workload.name}.${secret} The command: ${visible(exec.command)}`;
    return { code: 'command', message };
  });
}

/** With only the containers that this person may see. One that was not found has no namespace. */
function asSeenBy(actor: Actor, measurement: Measurement): Measurement {
  const isOwn = measurement.startedBy === actor.name;
  const containers = measurement.containers.filter(({ namespace }) => (namespace ? actor.canSee(namespace) : isOwn));
  return { ...measurement, containers };
}

/** "Measure". The times are kept in the history, and the progress only in memory. */
export class MeasurementService {
  readonly #parts: ReadParts;
  readonly #restrictions: ContextRestrictions;
  readonly #limit = pLimit(CONTAINERS_AT_ONCE);
  /** Newest first. */
  #runs: MeasurementRun[] = [];

  constructor(parts: ReadParts, restrictions: ContextRestrictions) {
    this.#parts = parts;
    this.#restrictions = restrictions;
  }

  list(actor: Actor): MeasurementList {
    const seen = this.#runs.map((run) => asSeenBy(actor, run.view()));
    return { measurements: seen.filter(({ containers }) => containers.length > 0) };
  }

  /** Resolves once it has begun, or to the running measurement that has all of these containers already. */
  async start(actor: Actor, { containerIds, confirm }: MeasurementRequest): Promise<Measurement> {
    const plans = await pMap(new Set(containerIds), (id) => this.#plan(actor, id), { concurrency: PLANS_AT_ONCE });
    const testable = plans.filter(({ calls }) => calls.length > 0);
    if (testable.length === 0) {
      const refusals = plans.flatMap((plan) => plan.refusals);
      throw new ProbedeckError(refusals[0]?.code ?? 'cannot-test', reasonsOf(refusals));
    }

    // Nothing is awaited from here on, so that two requests at once start one measurement.
    const running = this.#runs.map((run) => run.view()).filter(({ state }) => state === 'running');
    const isIn = ({ containers }: Pick<Measurement, 'containers'>, { subject }: Planned): boolean =>
      containers.some(({ containerId }) => containerId === subject.containerId);
    const pending = running.map((each) => ({ ...each, containers: each.containers.filter(isPending) }));
    const busy = testable.filter((plan) => pending.some((each) => isIn(each, plan)));
    const same = running.find((each) => busy.length > 0 && testable.every((plan) => isIn(each, plan)));
    if (same) return asSeenBy(actor, same);
    const inAnother = [new ProbedeckError('conflict', 'It is part of another measurement.')];
    const own = plans.map((plan) => (busy.includes(plan) ? { ...plan, calls: [], refusals: inAnother } : plan));
    if (!confirm) this.#requireNoCommands(own);

    const run = new MeasurementRun(this.#parts, actor, own.map(toMeasured), this.#limit);
    this.#runs = [run, ...this.#runs.filter((each, index) => index < ENDED_KEPT || each.view().state === 'running')];
    for (const { subject } of plans) this.#parts.notifier.noteIn(subject.namespace, 'tests');
    return run.view();
  }

  /** For whoever started it, or could have. */
  async stop(actor: Actor, id: string): Promise<Measurement> {
    const run = this.#runs.find((each) => each.view().id === id);
    if (!run || asSeenBy(actor, run.view()).containers.length === 0)
      throw new ProbedeckError('not-found', 'There is no measurement with this id.');
    const { startedBy, containers } = run.view();
    if (startedBy !== actor.name) {
      for (const { containerId } of containers.filter(({ calls }) => calls.length > 0))
        await this.#requireAccess(actor, containerId);
    }
    run.stop();
    return asSeenBy(actor, run.view());
  }

  isRunning(): boolean {
    return this.#runs.some((run) => run.view().state === 'running');
  }

  stopAll(): void {
    for (const run of this.#runs) run.stop();
  }

  async #plan(actor: Actor, containerId: string): Promise<Planned> {
    const row = this.#parts.index.find(containerId);
    if (!row || !actor.canSee(row.view.namespace)) {
      const subject = { containerId, namespace: '', workload: { kind: '', name: '' }, name: '' };
      return { subject, calls: [], refusals: [new ProbedeckError('not-found', 'There is no container with this id.')] };
    }
    const { namespace, workload, name } = row.view;
    const subject = { containerId, namespace, workload: { kind: workload.kind, name: workload.name }, name };
    return { subject, ...(await planContainer(this.#parts.evidence.tester, actor, row)) };
  }

  #requireNoCommands(plans: Planned[]): void {
    const risks = plans.flatMap(commandRisks);
    if (risks.length === 0) return;
    if (this.#restrictions.protected) risks.unshift({ code: 'protected', message: this.#restrictions.protected });
    const message = 'This measurement runs the commands of exec probes. Send it again with "confirm": true.';
    throw new ProbedeckError('confirmation-required', message, { risks });
  }

  async #requireAccess(actor: Actor, containerId: string): Promise<void> {
    const row = this.#parts.index.find(containerId);
    if (!row) return;
    const routes = Object.values(await this.#parts.evidence.tester.access(actor, row.container));
    if (!routes.some(({ allowed }) => allowed))
      throw new ProbedeckError(
        'forbidden',
        'To stop this measurement, you need permission to test all of its containers.',
      );
  }
}
