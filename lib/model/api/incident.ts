import type { ListedContainer } from './container';

/** A workload or a Node where one is known. Otherwise what the members share: an Image, a Secret, a Host. */
export interface IncidentRoot {
  kind: string;
  namespace?: string;
  name: string;
}

export interface TimelineEntry {
  at: string;
  text: string;
}

/** Containers that fail together. */
export interface Incident {
  id: string;
  root: IncidentRoot | null;
  summary: string;
  since: string;
  /** The root's own come first, and then the others in the order in which they began to fail. */
  containerIds: string[];
  /** How many of those are the root's own. */
  rootContainers: number;
  /** What the rollout changed that the root's trouble began with. */
  changes: string[];
  advice: string | null;
  timeline: TimelineEntry[];
}

export interface Incidents {
  /** The largest first. */
  incidents: Incident[];
}

export interface ListedIncident extends Incident {
  /** The first of its containers. */
  containers: ListedContainer[];
}

/** All that is failing, as of one moment. */
export interface TriagePage {
  incidents: ListedIncident[];
  /** Those that are in no incident, worst first. */
  containers: ListedContainer[];
  /** How many incidents and containers the limit left out. */
  more: number;
  synced: boolean;
}

export function describeRoot({ kind, name }: IncidentRoot): string {
  return `${kind} ${name}`;
}
