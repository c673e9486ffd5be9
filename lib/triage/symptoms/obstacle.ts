import { isMeshProxy } from '../../model/kubernetes/mesh';
import type { EventRecord, PodSpec } from '../../model/kubernetes/records';
import { readMessage, type QuotedLine } from '../signatures/match';

/** The step of a pod's life at which it is held up. */
export type PodStage =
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
  stage: PodStage;
  reason: string;
  line: QuotedLine | null;
  /** The line is an event's, and needs permission to read those. */
  fromEvent: boolean;
  /** Only the node's own record reports it, which needs permission to read that. */
  fromNode?: boolean;
  since: number;
}

/** An app declares no time to be scheduled, pulled, mounted or, without a startup probe, ready. */
export const START_ALLOWANCE_SECONDS = 60;

export function obstacle(stage: PodStage, reason: string, since: number, line: QuotedLine | null = null): Obstacle {
  return { stage, reason, line, fromEvent: false, since };
}

export function lineOf(message: string | undefined, secrets: string[] = []): QuotedLine | null {
  return message ? readMessage(message, 'kubernetes', secrets) : null;
}

/** With the newest of the events' messages that says something, unless it has a recognised one of its own. */
export function withEvents(found: Obstacle, events: EventRecord[], secrets?: string[]): Obstacle {
  const lines = events.flatMap(({ message }) => lineOf(message, secrets) ?? []);
  const telling = lines.filter(({ means }) => means !== 'harmless');
  const line = found.line?.means ? null : (telling.findLast(({ means }) => means) ?? telling.at(-1) ?? lines.at(-1));
  return line ? { ...found, line, fromEvent: true } : found;
}

/** A problem of the whole pod is reported once, in the row of this container. */
export function representsPod({ containers }: PodSpec, name: string): boolean {
  return (containers.find((container) => !isMeshProxy(container)) ?? containers[0])?.name === name;
}
