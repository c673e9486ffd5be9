import type { ListedContainer } from '../model/container';
import type { Incident, Incidents, TriagePage } from '../model/incident';
import type { Viewer } from '../model/people';
import type { TriageQuery } from '../model/requests';
import type { Source } from '../sources/source';
import type { Assessment } from '../triage/assess';
import { incidentsOf } from '../triage/incidents/incidents';
import { viewContainer } from './container-view';
import type { Inquiry } from './inquiry';
import { assessmentsFor } from './own-view';

const MOST_CONTAINERS_OF_AN_INCIDENT = 20;

/** What is in trouble, grouped from what one viewer may read. */
export class TriageService {
  readonly #source: Source;
  readonly #inquiry: Inquiry;

  constructor(source: Source, inquiry: Inquiry) {
    this.#source = source;
    this.#inquiry = inquiry;
  }

  incidents(viewer: Viewer): Incidents {
    return { incidents: incidentsOf(assessmentsFor(viewer, this.#inquiry.board.troubled())) };
  }

  /** An incident that reaches the namespace is given whole, since its root may lie in another. */
  page(viewer: Viewer, { namespace, limit }: TriageQuery): TriagePage {
    const assessments = assessmentsFor(viewer, this.#inquiry.board.troubled());
    const byId = new Map(assessments.map((assessment) => [assessment.observation.container.id, assessment]));
    const isWanted = (id: string): boolean =>
      !namespace || byId.get(id)?.observation.container.workload.ref.namespace === namespace;
    const listed = (ids: string[], most: number): ListedContainer[] =>
      ids
        .slice(0, most)
        .flatMap((id) => byId.get(id) ?? [])
        .map((assessment) => this.#view(assessment));

    const incidents: Incident[] = incidentsOf(assessments).filter(({ containerIds }) => containerIds.some(isWanted));
    const grouped = new Set(incidents.flatMap(({ containerIds }) => containerIds));
    const alone = [...byId.keys()].filter((id) => isWanted(id) && !grouped.has(id));
    return {
      incidents: incidents.slice(0, limit).map((incident) => ({
        ...incident,
        containers: listed(incident.containerIds, MOST_CONTAINERS_OF_AN_INCIDENT),
      })),
      containers: listed(alone, limit),
      more: Math.max(0, incidents.length - limit) + Math.max(0, alone.length - limit),
      synced: this.#source.status().synced,
    };
  }

  #view(assessment: Assessment): ListedContainer {
    const { container } = assessment.observation;
    return { ...viewContainer({ container, assessment }), activity: this.#inquiry.chronicle.lastHourOf(container) };
  }
}
