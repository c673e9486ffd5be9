import type { ListedContainer } from '../../model/api/container';
import type { Incident, Incidents, TriagePage } from '../../model/api/incident';
import type { Viewer } from '../../model/api/people';
import type { TriageQuery } from '../../model/api/requests';
import type { Assessment } from '../../triage/assess';
import { incidentsOf } from '../../triage/incidents/incidents';
import type { ReadParts } from '../parts';
import { assessmentsFor, seesAll } from '../views/viewer-assessment';
import type { Row, RowIndex } from '../indexes/row';

const MAX_CONTAINERS_OF_AN_INCIDENT = 20;

interface Grouped {
  /** Worst first. */
  byId: Map<string, Assessment>;
  incidents: Incident[];
}

/** What is failing, grouped from what one viewer may read. */
export class TriageService implements RowIndex {
  readonly #parts: ReadParts;
  readonly #troubled = new Map<string, Row>();
  /** Shared by those who may read everything, since each open screen asks again after every change. */
  #whole: Grouped | null = null;

  constructor(parts: ReadParts) {
    this.#parts = parts;
    parts.index.keep(this);
  }

  add(row: Row): void {
    if (!row.assessment) return;
    this.#troubled.set(row.view.id, row);
    this.#whole = null;
  }

  delete(row: Row): void {
    if (this.#troubled.delete(row.view.id)) this.#whole = null;
  }

  incidents(viewer: Viewer): Incidents {
    return { incidents: this.#groupedFor(viewer).incidents };
  }

  /** An incident that reaches the namespace is given whole, since its root may lie in another. */
  page(viewer: Viewer, { namespace, limit }: TriageQuery): TriagePage {
    const { byId, incidents: all } = this.#groupedFor(viewer);
    const isWanted = (id: string): boolean => !namespace || this.#troubled.get(id)?.view.namespace === namespace;
    const listed = (ids: string[], most: number): ListedContainer[] =>
      ids.slice(0, most).flatMap((id) => {
        const [row, verdict = null] = [this.#troubled.get(id), byId.get(id)?.verdict];
        return row ? { ...row.view, verdict, activity: this.#parts.history.lastHourOf(row.container) } : [];
      });

    const incidents = all.filter(({ containerIds }) => containerIds.some(isWanted));
    const grouped = new Set(incidents.flatMap(({ containerIds }) => containerIds));
    const alone = [...byId.keys()].filter((id) => isWanted(id) && !grouped.has(id));
    return {
      incidents: incidents.slice(0, limit).map((incident) => ({
        ...incident,
        containers: listed(incident.containerIds, MAX_CONTAINERS_OF_AN_INCIDENT),
      })),
      containers: listed(alone, limit),
      more: Math.max(0, incidents.length - limit) + Math.max(0, alone.length - limit),
      synced: this.#parts.source.status().synced,
    };
  }

  #groupedFor(viewer: Viewer): Grouped {
    const { index } = this.#parts;
    const group = (): Grouped => {
      const assessments = assessmentsFor(viewer, index.troubled());
      const byId = new Map(assessments.map((assessment) => [assessment.observation.container.id, assessment]));
      return { byId, incidents: incidentsOf(assessments) };
    };
    index.refreshForLists();
    return seesAll(viewer) ? (this.#whole ??= group()) : group();
  }
}
