import { ANY_PROBE } from '../model/kubernetes/destination';
import type { FieldPath, PathStep } from '../model/collections/json';

// A pattern is keys joined by dots, where `key[name=x]` picks an entry of a list. These are filled in:
//   {probe}       startup, liveness or readiness
//   {container}   the container's name
//   {containers}  "containers", or "initContainers" for a native sidecar
//   {name}        the custom resource's name
//   {part}        the rest of the workload's name, after its prefix

const PLACEHOLDERS = ['probe', 'container', 'containers', 'name', 'part'] as const;
export type PatternValues = Record<Exclude<(typeof PLACEHOLDERS)[number], 'probe'>, string>;

const STEP = /^([\w{}-]+)(?:\[name=([\w{}-]+)\])?$/;

/** Why a pattern cannot be read, as a clause. */
export function patternProblem(pattern: string): string | null {
  const odd = pattern.split('.').find((step) => !STEP.test(step));
  if (odd !== undefined) return `has the invalid step "${odd}". A step is a key, or a list's key followed by [name=…]`;
  const stray = PLACEHOLDERS.reduce((rest, name) => rest.replaceAll(`{${name}}`, ''), pattern).match(/\{\w*\}?|\}/);
  return stray && `has ${stray[0]}, and only ${PLACEHOLDERS.map((name) => `{${name}}`).join(', ')} are filled in`;
}

/** Leaves {probe} as it is. */
export function fill(text: string, values: PatternValues): string {
  return text.replace(/\{(\w+)\}/g, (whole, name: keyof PatternValues) => (whole === ANY_PROBE ? whole : values[name]));
}

export function toPath(pattern: string, values: PatternValues): FieldPath {
  return pattern.split('.').flatMap((step): PathStep[] => {
    const [, key = step, name] = STEP.exec(step) ?? [];
    return name === undefined ? [fill(key, values)] : [fill(key, values), { name: fill(name, values) }];
  });
}
