import type { ProbesStep } from '../../../history/stored-change';
import type { FieldEdit } from '../../../model/kubernetes/destination';
import { isJsonObject } from '../../../model/collections/json';
import { maskProbes } from '../../../model/masking/masking';
import { PLACEHOLDER } from '../../../model/masking/placeholder';
import { PROBE_TYPES, probeKey, type ProbeType, type SomeProbes } from '../../../model/probe/probe';
import { editBetween } from '../../../model/probe/probe-edit';
import { shellQuote } from '../../../model/text/shell';
import { nest, type PatchOperation } from '../../../owners/field-patch';
import { isCustomResource } from '../../../owners/registry';
import { kubectlPatch, withNameGuardsOnly } from '../../planning/kubectl-patch';

/** A masked value becomes a variable that the shell refuses to leave unset, so that no placeholder is ever applied. */
function quotePatch(json: string): string {
  return shellQuote(json).replaceAll(PLACEHOLDER, (placeholder) => {
    const variable = placeholder.slice(1, -1).toUpperCase().replace(/\W/g, '_');
    return `'"\${${variable}:?}"'`;
  });
}

/** The form that people can read. Every edit of a pod template is a whole probe. */
function strategicPatch([first, ...rest]: FieldEdit[], before: SomeProbes, after: SomeProbes): unknown {
  if (!first) return {};
  const [from, to] = [maskProbes(before), maskProbes(after, before)];
  const fields = [first, ...rest].map(({ part }) => [
    probeKey(part),
    editBetween(from[part] ?? null, to[part] ?? null),
  ]);
  return nest(first.path.slice(0, -1), Object.fromEntries(fields));
}

/** Masks whatever is a probe's handler in the value of this key. */
function maskWithin(key: string, value: unknown, type: ProbeType): unknown {
  if (key === 'httpGet' || key === 'exec') return maskProbes({ [type]: { [key]: value } })[type]?.[key];
  const own = PROBE_TYPES.find((candidate) => key.startsWith(candidate)) ?? type;
  if (Array.isArray(value)) return value.map((entry) => maskWithin('', entry, own));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([inner, held]) => [inner, maskWithin(inner, held, own)]));
}

function jsonPatch(operations: PatchOperation[]): PatchOperation[] {
  return withNameGuardsOnly(operations).map((operation) => {
    const { op, path } = operation;
    if (op !== 'add') return operation;
    const type = PROBE_TYPES.find((candidate) => path.includes(`/${candidate}`)) ?? 'liveness';
    return { op, path, value: maskWithin(path.slice(path.lastIndexOf('/') + 1), operation.value, type) };
  });
}

export function kubectlCommand(
  flags: string[],
  { target, edits, before, after }: Pick<ProbesStep, 'target' | 'edits' | 'before' | 'after'>,
  operations: PatchOperation[],
): string {
  const patch = isCustomResource(target) ? jsonPatch(operations) : strategicPatch(edits, before, after);
  return kubectlPatch(flags, target, quotePatch(JSON.stringify(patch)));
}
