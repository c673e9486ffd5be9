import { isMeshProxy } from '../../model/kubernetes/mesh';
import type { EventRecord, PodSpec } from '../../model/kubernetes/records';
import { readMessage, type Line } from '../signatures/match';

/** The step of a pod's life at which it is held up. */
export type Stage =
  | 'admission'
  | 'scheduling'
  | 'volume'
  | 'sandbox'
  | 'image'
  | 'config'
  | 'hook'
  | 'command'
  | 'init'
  | 'eviction'
  | 'node'
  | 'unexplained';

/** Why a pod does not run, in Kubernetes' own words. */
export interface Obstacle {
  stage: Stage;
  reason: string;
  line: Line | null;
  /** The line is an event's, and takes the right to read those. */
  fromEvent: boolean;
  /** Only the node's own record tells of it, which takes the right to read that. */
  fromNode?: boolean;
  since: number;
}

/** An app declares no time to be scheduled, pulled, mounted or, without a startup probe, ready. */
export const START_ALLOWANCE_SECONDS = 60;

export function obstacle(stage: Stage, reason: string, since: number, line: Line | null = null): Obstacle {
  return { stage, reason, line, fromEvent: false, since };
}

export function lineOf(message: string | undefined, secrets: string[] = []): Line | null {
  return message ? readMessage(message, 'kubernetes', secrets) : null;
}

/** With the newest of the events' messages that says something, unless it has a telling one of its own. */
export function withEvents(found: Obstacle, events: EventRecord[], secrets?: string[]): Obstacle {
  const lines = events.flatMap(({ message }) => lineOf(message, secrets) ?? []);
  const telling = lines.filter(({ means }) => means !== 'harmless');
  const line = found.line?.means ? null : (telling.findLast(({ means }) => means) ?? telling.at(-1) ?? lines.at(-1));
  return line ? { ...found, line, fromEvent: true } : found;
}

/** What befalls a pod as a whole is told once, in the row of this container. */
export function speaksForPod({ containers }: PodSpec, name: string): boolean {
  return (containers.find((container) => !isMeshProxy(container)) ?? containers[0])?.name === name;
}
