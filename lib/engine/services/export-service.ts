import { bulkEditOf } from '../../changes/batch/bulk-edits';
import { mapFew, refusalIn } from '../../changes/batch/failures';
import type { BatchService } from '../../changes/batch/batch-service';
import { requestsOf, selectEdits } from '../../changes/batch/preview';
import type { ChangeService } from '../../changes/change-service';
import type { ContainerLookup, FindingLookup, TuningLookup } from '../../changes/lookup';
import { draftSteps } from '../../changes/planning/plan';
import { readTarget } from '../../changes/planning/target';
import { seesReachOf } from '../../changes/visibility';
import { probesRequest, type ProbesRequest } from '../../changes/actions/probes/request';
import { rollbackNotes } from '../../formats/export/rollback-notes';
import type { ExportStep, TakenStep } from '../../formats/export/step';
import { isContainerGone, upToDate } from '../../formats/export/up-to-date';
import type { ChangeStore } from '../../history/change-store';
import type { ProbesStep, StoredChange } from '../../history/stored-change';
import type { EnsurePolicy } from '../../model/api/audit';
import { isProbedeckError, ProbedeckError } from '../../model/api/errors';
import type { Export } from '../../model/api/export';
import type { Manifest } from '../../model/kubernetes/manifest';
import type { Viewer } from '../../model/api/people';
import type { ObjectRef } from '../../model/kubernetes/records';
import type { BatchExportRequest, ChangeExportRequest, ExportQuery } from '../../model/api/requests';
import type { Some } from '../../model/collections/some';
import type { Source } from '../../sources/source';

interface ExportServiceOptions {
  source: Source;
  store: ChangeStore;
  lookup: ContainerLookup;
  auditor: FindingLookup;
  tunings: TuningLookup;
  changes: ChangeService;
  batches: BatchService;
  policy: EnsurePolicy;
}

function probeStepsOf({ steps }: StoredChange): ProbesStep[] {
  return steps.filter((step) => step.action === 'probes');
}

function named({ kind, name, namespace }: Omit<ObjectRef, 'uid'>): string {
  return `${kind} ${name} in ${namespace}`;
}

/** What should give someone pause before they make a change permanent. */
function cautionsAbout({ state, steps: [{ target }] }: StoredChange): string[] {
  if (state === 'not-cured') return [`${named(target)} is failing with this change. Check it first.`];
  if (state === 'undone') return [`This change to ${named(target)} was undone, so the export does not have it.`];
  return state === 'failed' ? [`This change to ${named(target)} is not in place: it failed.`] : [];
}

/** An export of probes does not have them, and the next deploy would take them back. */
function resourcesLeftOut(applied: StoredChange[]): string[] {
  const last = applied.findLast(
    ({ state, undoes, steps }) => steps[0].action === 'resources' && !undoes && state !== 'undone',
  );
  return last
    ? [`The requests and limits of ${named(last.steps[0].target)} were changed too. Export that change by itself.`]
    : [];
}

/** What has to be made again for the change to be in place: itself, and the earlier ones that were reverted with it. */
function absentSteps(change: StoredChange, applied: StoredChange[]): TakenStep[] {
  if (change.steps[0].state !== 'applied') return probeStepsOf(change);
  if (change.state !== 'reverted') return [];
  const upToIt = applied.slice(0, applied.findIndex(({ id }) => id === change.id) + 1);
  return upToIt
    .filter(({ state, reverted }) => state === 'reverted' && Date.parse(reverted?.at ?? '') >= change.createdAt)
    .flatMap(probeStepsOf);
}

/** The formats are loaded on first use, since every command has an engine and only the server exports. */
async function toExport(steps: ExportStep[], { format }: ExportQuery, more: Partial<Export> = {}): Promise<Export> {
  const { exportSteps, suggestedFormat } = await import('../../formats/export/registry');
  const made = exportSteps(format ?? suggestedFormat(steps), steps);
  return {
    ...made,
    notes: [...(more.notes ?? []), ...made.notes],
    unsupported: [...(more.unsupported ?? []), ...made.unsupported],
  };
}

/** Puts changes into the words of their sources. It writes nothing, and so also serves those who may only read. */
export class ExportService {
  readonly #options: ExportServiceOptions;

  constructor(options: ExportServiceOptions) {
    this.#options = options;
  }

  async ofChange(viewer: Viewer, id: string, query: ExportQuery): Promise<Export> {
    const change = this.#options.changes.madeHere(viewer, id);
    const [step] = change.steps;
    if (step.action === 'resources') {
      const made = (await import('../../formats/export/resources')).exportResources(step, query.format);
      const isInPlace = change.state !== 'undone' && change.state !== 'failed';
      return { ...made, files: isInPlace ? made.files : [], notes: [...cautionsAbout(change), ...made.notes] };
    }
    if (step.action === 'rollback') {
      const deployer = this.#options.lookup.recordOf(step.target)?.deployer ?? null;
      const isInVain = change.state === 'undone' || change.state === 'failed';
      const notes = [...cautionsAbout(change), ...(isInVain ? [] : rollbackNotes(step, deployer))];
      return { format: query.format ?? 'yaml', files: [], notes, unsupported: [] };
    }
    if (step.action === 'health-check') {
      throw new ProbedeckError(
        'bad-request',
        'A health check is edited in its own file, so there is nothing to export.',
      );
    }
    return this.#ofStored(viewer, [id], query, []);
  }

  /** Of the changes that it has made. One that something else took back is the very one to make permanent. */
  async ofBatch(viewer: Viewer, id: string, query: ExportQuery): Promise<Export> {
    const { items } = this.#options.batches.get(viewer, id);
    const made = items.filter(({ change, state }) => change && state !== 'failed' && state !== 'undone');
    const absent = items.filter((item) => !made.includes(item));
    return this.#ofStored(
      viewer,
      made.flatMap(({ change }) => change?.id ?? []),
      query,
      absent.map(
        ({ target, state }) =>
          `${named(target)} is left out, as it ${state === 'undone' ? 'was undone' : 'was not changed'}.`,
      ),
    );
  }

  async ofEdit(viewer: Viewer, request: ChangeExportRequest, query: ExportQuery): Promise<Export> {
    return toExport(await this.stepsOfEdit(viewer, request), query);
  }

  async ofAction(viewer: Viewer, request: BatchExportRequest, query: ExportQuery): Promise<Export> {
    const { steps, unsupported } = await this.stepsOfAction(viewer, request);
    return toExport(steps, query, { unsupported });
  }

  stepsOfEdit(viewer: Viewer, { containerId, ...edit }: ChangeExportRequest): Promise<ExportStep[]> {
    return this.#draft(viewer, [probesRequest(this.#options.lookup.byId(viewer, containerId), edit)]);
  }

  async stepsOfAction(
    viewer: Viewer,
    { containerIds, action }: BatchExportRequest,
  ): Promise<{ steps: ExportStep[]; unsupported: string[] }> {
    const { owners, skipped } = selectEdits(
      this.#options,
      viewer,
      containerIds,
      bulkEditOf(action, this.#options.policy),
    );
    const unsupported = skipped.map(({ name, reason }) => `${name} is left out. ${reason}`);
    const steps = await mapFew(owners, (edits) =>
      this.#draft(viewer, requestsOf(edits)).catch((error: unknown) => {
        unsupported.push(`${named(edits[0].destination.target)} is left out. ${refusalIn(error)}`);
        return [];
      }),
    );
    return { steps: steps.flat(), unsupported };
  }

  async ofPolicy(): Promise<Export> {
    const { exportPolicy } = await import('../../formats/export/exporters/ytt-policy');
    return exportPolicy(this.#options.policy);
  }

  async #ofStored(viewer: Viewer, ids: string[], query: ExportQuery, unsupported: string[]): Promise<Export> {
    const changes = ids.flatMap((id) => this.#options.store.get(id) ?? []);
    const notes = changes.flatMap(cautionsAbout);
    const failures: ProbedeckError[] = [];
    const steps = await mapFew(changes, async (change) => {
      const [{ target }] = change.steps;
      const manifest = await this.#read(target).catch((error: unknown) => {
        if (!isProbedeckError(error)) throw error;
        if (error.code !== 'not-found') failures.push(error);
        notes.push(`${named(target)} cannot be read, so the export uses the probes from Probedeck's last change.`);
        return null;
      });
      for (const { container } of probeStepsOf(change).filter((step) => isContainerGone(step, manifest))) {
        unsupported.push(`Container ${container} is left out, as ${named(target)} no longer has it.`);
      }
      const applied = this.appliedTo(viewer, target);
      unsupported.push(...resourcesLeftOut(applied));
      const taken = applied.flatMap(probeStepsOf);
      return this.#inContext(upToDate(taken, absentSteps(change, applied), manifest), probeStepsOf(change), manifest);
    });
    const made = await toExport(steps.flat(), query, { unsupported, notes });
    if (made.files.length === 0 && failures[0]) throw failures[0];
    return made;
  }

  async #draft(viewer: Viewer, steps: Some<ProbesRequest>): Promise<ExportStep[]> {
    const { writer } = this.#options.source;
    if (!writer)
      throw new ProbedeckError(
        'read-only',
        'A change to a dump cannot be exported. Open the cluster or its manifests.',
      );
    const target = await readTarget(writer, steps[0].target);
    const { drafted: drafts, result } = draftSteps(target, steps);
    const drafted = drafts.map(({ request, draft, edits: fields }) => ({
      ...request,
      edits: fields,
      before: draft.before,
      after: draft.afterIn(result),
    }));
    const taken = this.appliedTo(viewer, target.ref).flatMap(probeStepsOf);
    return this.#inContext([...upToDate(taken, [], target.manifest), ...drafted], steps, target.manifest);
  }

  /** Oldest first. The source may lack any of them, so an export covers them all. */
  appliedTo(viewer: Viewer, target: ObjectRef): StoredChange[] {
    const { source, store } = this.#options;
    const cluster = source.identity();
    const changes = cluster ? store.appliedTo(cluster, target) : [];
    return changes.filter((change) => seesReachOf(viewer, change)).reverse();
  }

  async #read(target: ObjectRef): Promise<Manifest> {
    const { source } = this.#options;
    const { state, problem } = source.status();
    if (source.writer && state === 'live') return source.writer.read(target);
    const why = problem ?? 'Try again once the source is connected.';
    throw new ProbedeckError('unreachable', `This export needs ${named(target)} as it is now. ${why}`);
  }

  #inContext(
    steps: TakenStep[],
    asked: Pick<TakenStep, 'workload' | 'container'>[],
    manifest: Manifest | null,
  ): ExportStep[] {
    const { lookup } = this.#options;
    return steps
      .filter((step) => !isContainerGone(step, manifest))
      .map((step) => {
        const container = lookup.byName(step.workload, step.container)?.container;
        return {
          ...step,
          manifest,
          background: !asked.some(
            (own) => own.container === step.container && own.workload.name === step.workload.name,
          ),
          spec: container?.spec ?? null,
          services: container?.workload.services ?? null,
          deployer: lookup.recordOf(step.target)?.deployer ?? container?.control.destination?.deployer ?? null,
        };
      });
  }
}
