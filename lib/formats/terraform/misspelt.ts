import { isJsonObject } from '../../model/collections/json';
import { PROBE_TYPES, probeKey } from '../../model/probe/probe';
import type { Misspelling } from '../../model/files/source-notes';
import type { Body } from '../hcl/tree';
import { PROBE } from './probe-block';
import { block, nameOf, NUMBER, type BlockSchema } from './shape';

const PROBES: BlockSchema = Object.fromEntries(
  PROBE_TYPES.map((type) => [probeKey(type), block({ ...PROBE, terminationGracePeriodSeconds: NUMBER })]),
);
/** A shorter name is two typos away from too many real words. */
const LONG_NAME = 9;

function stemOf(key: string): string {
  return key
    .toLowerCase()
    .replace(/[-_]/g, '')
    .replace(/sec(ond)?s?$/, '');
}

/** A typo is a letter that is added, dropped, changed, or swapped with the next. */
function isWithin(slips: number, a: string, b: string): boolean {
  if (a === b) return true;
  if (slips === 0 || Math.abs(a.length - b.length) > slips) return false;
  if (a[0] === b[0]) return isWithin(slips, a.slice(1), b.slice(1));
  const [restOfA, restOfB] = [a.slice(1), b.slice(1)];
  const swapped = a.charAt(1) + a.charAt(0) + a.slice(2);
  return (
    isWithin(slips - 1, restOfA, restOfB) ||
    isWithin(slips - 1, restOfA, b) ||
    isWithin(slips - 1, a, restOfB) ||
    isWithin(slips - 1, swapped, b)
  );
}

/** A key that is like none of the names may be a newer field, and is not reported. */
function nearMiss(key: string, names: string[]): Misspelling[] {
  const [whole, stem] = [key.toLowerCase(), stemOf(key)];
  const meant = names.find((name) => {
    const slips = name.length < LONG_NAME ? 1 : 2;
    return stem === stemOf(name) || isWithin(slips, whole, name.toLowerCase());
  });
  return meant ? [{ key, meant }] : [];
}

/** In a container that is written as Kubernetes has it. */
export function misspeltInObject(object: unknown, shape = PROBES): Misspelling[] {
  return Object.entries(isJsonObject(object) ? object : {}).flatMap(([key, value]) => {
    const field = Object.hasOwn(shape, key) ? shape[key] : undefined;
    if (!field) return nearMiss(key, Object.keys(shape));
    return 'shape' in field ? [value].flat().flatMap((item) => misspeltInObject(item, field.shape)) : [];
  });
}

/** In the `container` block of a typed resource. */
export function misspeltInBlock({ attributes, blocks }: Body, shape = PROBES): Misspelling[] {
  const fields = new Map(Object.entries(shape).map(([key, field]) => [nameOf(key, field), field]));
  const keys = [...attributes.map(({ name }) => name), ...blocks.map(({ type }) => type)];
  return [
    ...keys.filter((key) => !fields.has(key)).flatMap((key) => nearMiss(key, [...fields.keys()])),
    ...blocks.flatMap((inner) => {
      const field = fields.get(inner.type);
      return field && 'shape' in field ? misspeltInBlock(inner, field.shape) : [];
    }),
  ];
}
