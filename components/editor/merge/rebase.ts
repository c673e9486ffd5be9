import type { ContainerDetail } from '@/lib/model/api/container';
import { mapStrings } from '@/lib/model/collections/json';
import { placeholder, PLACEHOLDER, MASKED } from '@/lib/model/masking/placeholder';
import { PROBE_TYPES, type Probe, type Probes, type ProbeType } from '@/lib/model/probe/probe';
import { mergeProbe } from './merge-probe';
import type { ChooseSide } from './three-way';

// Each revision numbers its placeholders by position, so one name may stand for two secrets. The merge is done in the
// base's numbers, which the form shows, and its result is put into theirs, which the server will resolve.

type Revision = Pick<ContainerDetail, 'probes' | 'secretIds'>;

/** Each of their placeholders, with the base's for the same secret. One that the base lacks gets an unused number. */
function inBaseNumbers(base: Revision, theirs: Revision): [their: string, base: string][] {
  return PROBE_TYPES.flatMap((type) => {
    const namesIn = ({ secretIds }: Revision): string[] =>
      Object.keys(secretIds).filter((name) => name.includes(`:${type}-`));
    const known = namesIn(base);
    let used = known.length;
    return namesIn(theirs).map((name): [string, string] => [
      name,
      known.find((old) => base.secretIds[old] === theirs.secretIds[name]) ?? placeholder(type, used++),
    ]);
  });
}

/** A placeholder with no match becomes MASKED, which the editor and the server both refuse to write. */
function renamed<Value>(value: Value, names: [from: string, to: string][]): Value {
  const lookup = new Map(names);
  return mapStrings(value, (text) => text.replaceAll(PLACEHOLDER, (name) => lookup.get(name) ?? MASKED));
}

/** Their probes, such that they can be compared with the base's: a placeholder differs where the secret does. */
export function withBasePlaceholders(base: Revision, theirs: Revision): Probes {
  return renamed(theirs.probes, inBaseNumbers(base, theirs));
}

/** My edit of the base's probe, as an edit of theirs. */
export function rebase(
  type: ProbeType,
  base: Revision,
  mine: Probe | null,
  theirs: Revision,
  ask: ChooseSide,
): Probe | null {
  // A placeholder number that the user typed must not resolve to a secret that the other side added.
  const own = renamed(
    mine,
    Object.keys(base.secretIds).map((name) => [name, name]),
  );
  const merged = mergeProbe(
    { base: base.probes[type], mine: own, theirs: withBasePlaceholders(base, theirs)[type] },
    ask,
  );
  const back = inBaseNumbers(base, theirs).map(([their, old]): [string, string] => [old, their]);
  return renamed(merged, back);
}
