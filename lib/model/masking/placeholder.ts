import type { ProbeType } from '../probe/probe';

/** Stands for one secret of one probe, so that an edit can hand it back without having seen it. */
export const PLACEHOLDER = /\[masked:[a-z]+-\d+\]/g;

/** Replaces a secret that an edit cannot refer to. */
export const MASKED = '[masked]';

export function placeholder(type: ProbeType, index: number): string {
  return `[masked:${type}-${index + 1}]`;
}
