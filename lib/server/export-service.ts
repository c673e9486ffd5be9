import { actionOf } from '../changes/batch/actions';
import { mapFew, refusalIn } from '../changes/batch/attempts';
import type { BatchService } from '../changes/batch/batch-service';
import { selectEdits } from '../changes/batch/preview';
import type { ChangeService } from '../changes/change-service';
import type { Lookup } from '../changes/lookup';
import { draftInTurn } from '../changes/plan';
import { readTarget } from '../changes/target';
import { editStep, type Edit } from '../changes/write-path';
import type { ExportStep } from '../formats/export/step';
import type { ChangeStore } from '../history/change-store';
import type { StoredChange } from '../history/stored-change';
import type { EnsurePolicy } from '../model/audit';
import { isProbedeckError, ProbedeckError } from '../model/errors';
import type { Export } from '../model/export';
import { isCheckRef } from '../model/health-check-target';
import type { Manifest } from '../model/manifest';
import type { Viewer } from '../model/people';
import type { ObjectRef } from '../model/records';
import type { BatchExportRequest, ChangeExportRequest, ExportQuery } from '../model/requests';
import { mapSome, type Some } from '../model/some';
import type { Source } from '../sources/source';

interface ExportServiceOptions {
  source: Source;
  store: ChangeStore;
  lookup: Lookup;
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
  return state === 'undone' || state === 'failed'
    ? [`This change to ${named(target)} is not in place: it ${state === 'undone' ? 'was undone' : 'failed'}.`]
    : [];
}

/** The formats are loaded on first use, since every command has a deck and only the server exports. */
async function toExport(steps: ExportStep[], { format }: ExportQuery, more: Partial<Export> = {}): Promise<Export> {
  const { exportSteps, suggestedFormat } = await import('../formats/export/registry');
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
    return this.#ofStored([id], query, []);
  }

  /** Of the changes that it has made. One that something else took back is the very one to make permanent. */
  async ofBatch(viewer: Viewer, id: string, query: ExportQuery): Promise<Export> {
    const { items } = this.#options.batches.get(viewer, id);
    const made = items.filter(({ change, state }) => change && state !== 'failed' && state !== 'undone');
    const absent = items.filter((item) => !made.includes(item));
    return this.#ofStored(
      made.flatMap(({ change }) => change?.id ?? []),
      query,
      absent.map(
        ({ target, state }) =>
          `${named(target)} is left out, as it ${state === 'undone' ? 'was undone' : 'has not had the change'}.`,
      ),
    );
  }

  async ofEdit(viewer: Viewer, { containerId, ...edit }: ChangeExportRequest, query: ExportQuery): Promise<Export> {
    return toExport(await this.#draft([{ ...edit, known: this.#options.lookup.byId(viewer, containerId) }]), query);
  }

  async ofAction(viewer: Viewer, { containerIds, action }: BatchExportRequest, query: ExportQuery): Promise<Export> {
    const { lookup, policy } = this.#options;
    const { owners, skipped } = selectEdits(lookup, viewer, containerIds, actionOf(action, policy));
    const unsupported = skipped.map(({ name, reason }) => `${name} is left out. ${reason}`);
    const steps = await mapFew(owners, (edits) =>
      this.#draft(edits).catch((error: unknown) => {
        unsupported.push(`${named(edits[0].destination.target)} is left out. ${refusalIn(error)}`);
        return [];
      }),
    );
    return toExport(steps.flat(), query, { unsupported });
  }

  async ofPolicy(): Promise<Export> {
    const { exportPolicy } = await import('../formats/export/ytt-policy');
    return exportPolicy(this.#options.policy);
  }

  async #ofStored(ids: string[], query: ExportQuery, unsupported: string[]): Promise<Export> {
    const changes = ids.flatMap((id) => this.#options.store.get(id) ?? []);
    const steps = await mapFew(changes, async (change) => {
      const manifest = await this.#readIfPossible(change.steps[0].target);
      return change.steps.map((step) => this.#inContext(step, manifest));
    });
    return toExport(steps.flat(), query, { unsupported, notes: changes.flatMap(cautionsAbout) });
  }

  async #draft(edits: Some<Edit>): Promise<ExportStep[]> {
    const { writer } = this.#options.source;
    const steps = mapSome(edits, editStep);
    if (!writer) throw new ProbedeckError('read-only', 'A dump does not say enough to export a change to it.');
    const target = await readTarget(writer, steps[0].target);
    const { drafts, result } = draftInTurn(target, steps);
    return drafts.map(({ request, draft, edits: fields }) =>
      this.#inContext(
        { ...request, edits: fields, before: draft.before, after: draft.afterIn(result) },
        target.manifest,
      ),
    );
  }

  /** An export does without it, and says what it had to guess. */
  async #readIfPossible(target: ObjectRef): Promise<Manifest | null> {
    const { source } = this.#options;
    try {
      return source.writer && source.status().state === 'live' ? await source.writer.read(target) : null;
    } catch (error) {
      if (isProbedeckError(error)) return null;
      throw error;
    }
  }

  #inContext(
    step: Omit<ExportStep, 'spec' | 'deployer' | 'services' | 'manifest'>,
    manifest: Manifest | null,
  ): ExportStep {
    const { lookup } = this.#options;
    const container = lookup.byName(step.workload, step.container)?.container;
    return {
      ...step,
      manifest,
      spec: container?.spec ?? null,
      services: container?.workload.services ?? null,
      deployer: lookup.recordOf(step.target)?.deployer ?? container?.control.destination?.deployer ?? null,
    };
  }
}
