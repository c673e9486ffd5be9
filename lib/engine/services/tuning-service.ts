import type { Viewer } from '../../model/api/people';
import type { TuningQuery } from '../../model/api/requests';
import type { ContainerTuning, TuningPage } from '../../model/api/tuning';
import type { ReadParts } from '../parts';

type Parts = Pick<ReadParts, 'source' | 'index' | 'tunings'>;

/** Everything that a user can read about headroom and recommendations. */
export class TuningService {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** Worst first. */
  async list(viewer: Viewer, query: TuningQuery): Promise<TuningPage> {
    const { source, index, tunings } = this.#parts;
    index.refreshForLists();
    await tunings.catchUp();
    return { ...tunings.page(viewer, query), synced: source.status().synced };
  }

  get(viewer: Viewer, id: string): ContainerTuning {
    const { index, tunings } = this.#parts;
    const row = index.byId(viewer, id);
    return { tuning: tunings.tuningOf(row, viewer), evidence: index.evidenceOf(row.container) };
  }
}
