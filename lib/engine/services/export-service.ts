import { actionOf } from '../../changes/batch/actions';
import { mapFew, refusalIn } from '../../changes/batch/attempts';
import type { BatchService } from '../../changes/batch/batch-service';
import { selectEdits } from '../../changes/batch/preview';
import type { ChangeService } from '../../changes/change-service';
import type { FindingLookup, Lookup } from '../../changes/lookup';
import { draftInTurn } from '../../changes/plan';
import { readTarget } from '../../changes/target';
import { seesReachOf } from '../../changes/visibility';
import { editStep, type Edit } from '../../changes/write-path';
import type { ExportStep, TakenStep } from '../../formats/export/step';
import { isContainerGone, upToDate } from '../../formats/export/up-to-date';
import type { ChangeStore } from '../../history/change-store';
import type { StoredChange } from '../../history/stored-change';
import type { EnsurePolicy } from '../../model/api/audit';
import { isProbedeckError, ProbedeckError } from '../../model/api/errors';
import type { Export } from '../../model/api/export';
import { isCheckRef } from '../../model/health-check/target';
import type { Manifest } from '../../model/kubernetes/manifest';
import type { Viewer } from '../../model/api/people';
import type { ObjectRef } from '../../model/kubernetes/records';
import type { BatchExportRequest, ChangeExportRequest, ExportQuery } from '../../model/api/requests';
import { mapSome, type Some } from '../../model/collections/some';
import type { Source } from '../../sources/source';

interface ExportServiceOptions {
  source: Source;
  store: ChangeStore;
  lookup: Lookup;
  auditor: FindingLookup;
  changes: ChangeService;
  batches: BatchService;
  policy: EnsurePolicy;
}

function named({ kind, name, namespace }: Omit<ObjectRef, 'uid'>): string {
  return `${kind} ${name} in ${namespace}`;
}

/** What should give someone pause before they make a change permanent. */
function cautionsAbout({ state, steps: [{ target }] }: StoredChange): string[] {
  if (state === 'not-cured') return [`${named(target)} is in trouble with this change. Look at it first.`];
  if (state === 'undone') return [`This change to ${named(target)} was undone, so the export does not have it.`];
  return state === 'failed' ? [`This change to ${named(target)} is not in place: it failed.`] : [];
}

/** What has to be made again for the change to be in place: itself, and the earlier ones that were reverted with it. */
function absentSteps(change: StoredChange, applied: StoredChange[]): TakenStep[] {
  if (change.steps[0].state !== 'applied') return change.steps;
  if (change.state !== 'reverted') return [];
  const upToIt = applied.slice(0, applied.findIndex(({ id }) => id === change.id) + 1);
  return upToIt
    .filter(({ state, reverted }) => state === 'reverted' && Date.parse(reverted?.at ?? '') >= change.createdAt)
    .flatMap(({ steps }) => steps);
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
    if (isCheckRef(this.#options.changes.madeHere(viewer, id).steps[0].target)) {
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
          `${named(target)} is left out, as it ${state === 'undone' ? 'was undone' : 'has not had the change'}.`,
      ),
    );
  }

  async ofEdit(viewer: Viewer, { containerId, ...edit }: ChangeExportRequest, query: ExportQuery): Promise<Export> {
    return toExport(
      await this.#draft(viewer, [{ ...edit, known: this.#options.lookup.byId(viewer, containerId) }]),
      query,
    );
  }

  async ofAction(viewer: Viewer, { containerIds, action }: BatchExportRequest, query: ExportQuery): Promise<Export> {
    const { owners, skipped } = selectEdits(
      this.#options,
      viewer,
      containerIds,
      actionOf(action, this.#options.policy),
    );
    const unsupported = skipped.map(({ name, reason }) => `${name} is left out. ${reason}`);
    const steps = await mapFew(owners, (edits) =>
      this.#draft(viewer, edits).catch((error: unknown) => {
        unsupported.push(`${named(edits[0].destination.target)} is left out. ${refusalIn(error)}`);
        return [];
      }),
    );
    return toExport(steps.flat(), query, { unsupported });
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
        notes.push(`${named(target)} cannot be read, so this has its probes as they were last changed here.`);
        return null;
      });
      for (const { container } of change.steps.filter((step) => isContainerGone(step, manifest))) {
        unsupported.push(`Container ${container} is left out, as ${named(target)} no longer has it.`);
      }
      const applied = this.#appliedTo(viewer, target);
      const taken = applied.flatMap((each) => each.steps);
      return this.#inContext(upToDate(taken, absentSteps(change, applied), manifest), change.steps, manifest);
    });
    const made = await toExport(steps.flat(), query, { unsupported, notes });
    if (made.files.length === 0 && failures[0]) throw failures[0];
    return made;
  }

  async #draft(viewer: Viewer, edits: Some<Edit>): Promise<ExportStep[]> {
    const { writer } = this.#options.source;
    const steps = mapSome(edits, editStep);
    if (!writer) throw new ProbedeckError('read-only', 'A dump does not say enough to export a change to it.');
    const target = await readTarget(writer, steps[0].target);
    const { drafts, result } = draftInTurn(target, steps);
    const drafted = drafts.map(({ request, draft, edits: fields }) => ({
      ...request,
      edits: fields,
      before: draft.before,
      after: draft.afterIn(result),
    }));
    const taken = this.#appliedTo(viewer, target.ref).flatMap((change) => change.steps);
    return this.#inContext([...upToDate(taken, [], target.manifest), ...drafted], steps, target.manifest);
  }

  /** Oldest first. The source may lack any of them, so an export covers them all. */
  #appliedTo(viewer: Viewer, target: ObjectRef): StoredChange[] {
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
