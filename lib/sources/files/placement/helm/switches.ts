import { isJsonObject } from '../../../../model/collections/json';
import { uniqueBy } from '../../../../model/collections/some';
import { isUnset, keyAt, withKeys, type KeyPath, type KeyWrite } from '../key-tree';
import { isAbout, isForOtherProbe, keysOf, renamedFor, SWITCH_NAME, type ChartValues } from './values-keys';

// Each gives null where the rendering fails.
export type HasSection = (values: unknown) => Promise<boolean | null>;
type Test = (writes: KeyWrite[]) => Promise<boolean | null>;

function halves<Item>(items: Item[]): [Item[], Item[]] {
  const half = Math.ceil(items.length / 2);
  return [items.slice(0, half), items.slice(half)];
}

/** As few of `writes` as pass together with `kept`, given that all of them do. The earlier ones are preferred. */
async function fewest(writes: KeyWrite[], kept: KeyWrite[], passes: Test): Promise<KeyWrite[]> {
  if (writes.length === 1) return writes;
  const [first, second] = halves(writes);
  for (const half of [first, second]) if (await passes([...kept, ...half])) return fewest(half, kept, passes);
  const ofFirst = await fewest(first, [...kept, ...second], passes);
  return [...ofFirst, ...(await fewest(second, [...kept, ...ofFirst], passes))];
}

async function search(writes: KeyWrite[], passes: Test): Promise<KeyWrite[] | null> {
  const passed = writes.length > 0 && (await passes(writes));
  if (passed) return fewest(writes, [], passes);
  if (passed === false || writes.length === 1) return null;
  const [first, second] = halves(writes);
  return (await search(first, passes)) ?? search(second, passes);
}

function testOf(chart: ChartValues, on: boolean, hasSection: HasSection): Test {
  return async (writes) => {
    const has = await hasSection(withKeys(chart.values, writes));
    return has === null ? null : has === on;
  };
}

/** The switches that turn a probe on or off. They take no marker, so all are flipped, and then ever fewer. */
export async function findSwitches(
  chart: ChartValues,
  { section, on }: { section: string; on: boolean },
  hasSection: HasSection,
): Promise<KeyWrite[] | null> {
  const namesProbe = (path: KeyPath): number => Number(path.join('.').toLowerCase().includes(section.slice(0, 5)));
  const writes = keysOf(chart, section, (name) => SWITCH_NAME.test(name))
    .filter(({ path }) => isAbout(section, path) && !isForOtherProbe(section, path))
    .filter(({ path, value }) => typeof value === 'boolean' || (!value && SWITCH_NAME.test(String(path.at(-1)))))
    .flatMap(({ path, value }) => {
      const flipped = on !== /disable/i.test(String(path.at(-1)));
      return value === flipped ? [] : { path, value: flipped };
    })
    .sort((a, b) => namesProbe(b.path) - namesProbe(a.path));
  const written = writes.filter(({ path }) => keyAt(chart.values, path) !== undefined);
  // A switch in an empty block would turn that block on, whatever its value.
  const possible = writes.filter(({ path }) => !isUnset(keyAt(chart.values, path.slice(0, -1)) ?? true));
  const passes = testOf(chart, on, hasSection);
  return (await search(written, passes)) ?? (possible.length > written.length ? search(possible, passes) : null);
}

/** A copy of another probe's block, with its switches, that makes this probe appear. */
export function findCopy(chart: ChartValues, section: string, hasSection: HasSection): Promise<KeyWrite[] | null> {
  const copies = keysOf(chart, section, () => false)
    .filter(({ path, value }) => isJsonObject(value) && isForOtherProbe(section, path.slice(-1)))
    .map(({ path, value }) => ({ path: renamedFor(section, path), value }))
    .filter(({ path }) => keyAt(chart.values, path) === undefined);
  return search(
    uniqueBy(copies, ({ path }) => path),
    testOf(chart, true, hasSection),
  );
}
