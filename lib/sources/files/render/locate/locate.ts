import { isJsonObject, stringAt, valueAt, type FieldPath } from '../../../../model/collections/json';
import { probeKey, type ProbeType } from '../../../../model/probe/probe';
import { partOf, type Excerpt } from '../excerpt';
import type { RenderedFrom } from '../rendered-from';
import type { SourceObject } from '../target';
import { lineAmong, type FileLine } from './line-among';
import { lineInChart } from './line-in-chart';

/** With the index of each list's entry, as a JSON patch has it. */
function stepsOf(manifest: unknown, path: FieldPath): string[] {
  return path.map((step, at) => {
    const list = valueAt(manifest, path.slice(0, at));
    if (typeof step === 'string') return step;
    return String(Array.isArray(list) ? list.findIndex((item) => stringAt(item, ['name']) === step.name) : -1);
  });
}

/** What a manifest, a patch or an operation says at a path. An operation on one field reads as an object with it. */
function partAt(excerpt: Excerpt, manifest: unknown, path: FieldPath): Excerpt | [] {
  const pointer = valueAt(excerpt.value, ['op']) ? stringAt(excerpt.value, ['path']) : undefined;
  if (pointer === undefined) return valueAt(excerpt.value, path) === undefined ? [] : partOf(excerpt, path);
  const [own, wanted] = [pointer.split('/').slice(1), stepsOf(manifest, path)];
  const isSame = (step: string, at: number): boolean => at >= wanted.length || step === wanted[at] || step === '-';
  if (!own.every(isSame) || valueAt(excerpt.value, ['op']) === 'test') return [];
  const field = own[wanted.length];
  if (field !== undefined) return { ...excerpt, value: { [field]: true }, lineOf: () => excerpt.lineOf([]) };
  if (own.length === wanted.length && valueAt(excerpt.value, ['op']) === 'remove') return { ...excerpt, value: null };
  const part = partOf(excerpt, ['value', ...path.slice(own.length)]);
  const name = path[own.length - 1];
  const isOther = typeof name === 'object' && valueAt(excerpt.value, ['value', 'name']) !== name.name;
  return part.value === undefined || isOther ? [] : part;
}

/**
 * The line that a person would edit to change a container, or some fields of its probe: in the manifest, a patch, the
 * values or the template. It is found by reading, with no further rendering.
 */
export function lineToEdit(
  { repository: { checkout }, rendering }: RenderedFrom,
  object: SourceObject,
  container: FieldPath,
  probe: ProbeType | null,
  fields: readonly string[],
): FileLine {
  const { entry, excerpts, file, target } = object;
  const partsAt = (path: FieldPath): Excerpt[] => excerpts.flatMap((each) => partAt(each, entry.manifest, path));
  const probes = probe ? partsAt([...container, probeKey(probe)]) : [];
  const chart = target && 'layers' in target.source ? target.source : null;
  const setsField = probes.some(({ value }) => fields.length === 0 || fields.some((key) => valueAt(value, [key])));
  if (chart && !setsField) return lineInChart(checkout, object, chart, rendering.inputs, { container, probe, fields });
  const written = partsAt(container).find(({ value }) => isJsonObject(value));
  return lineAmong(probes, fields) ?? { file: written?.file ?? file, line: written?.lineOf([]) ?? 1 };
}
