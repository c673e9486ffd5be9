import type { FieldGoal } from '../assign';
import { keyAt, startsWith, withKeys, type KeyWrite } from '../key-tree';
import { writesByMarkers } from '../marker-search';
import { findBindings, type Candidate, type RenderContainer } from '../markers';
import { findSwitches } from './switches';
import { candidateTiers } from './values-candidates';
import type { ChartValues } from './values-keys';

export interface ValuesSearch {
  chart: ChartValues;
  /** As the values render it. */
  container: { name: string };
  render: RenderContainer;
}

function switchesFor({ chart, render }: ValuesSearch, { field, after }: FieldGoal): Promise<KeyWrite[] | null> {
  return findSwitches(chart, { section: String(field[0]), on: after !== undefined }, async (values) => {
    const container = await render(values);
    return container ? Boolean(keyAt(container, field)) : null;
  });
}

function afterWrites(search: ValuesSearch, writes: KeyWrite[]): ValuesSearch {
  return { ...search, chart: { ...search.chart, values: withKeys(search.chart.values, writes) } };
}

/** By a switch, by emptying the block that makes the probe, or by both. */
async function* removals(search: ValuesSearch, goal: FieldGoal): AsyncGenerator<KeyWrite[]> {
  const switches = await switchesFor(search, goal);
  if (switches) yield switches;
  const { chart, container, render } = search;
  const [present = []] = candidateTiers(chart, goal, container.name);
  const bindings = await findBindings(chart.values, present, { unmarked: container, render });
  for (const { key, field } of bindings.filter(({ isBlock, field }) => isBlock && startsWith(goal.field, field))) {
    const emptied = [{ path: [...key, ...goal.field.slice(field.length)], value: undefined }];
    yield emptied;
    const more = await switchesFor(afterWrites(search, emptied), goal);
    if (more) yield [...emptied, ...more];
  }
}

/** With `first` written before them. `pick` chooses among the tiers of candidates. */
async function* markedWrites(
  original: ValuesSearch,
  { field, after, edit }: FieldGoal,
  first: KeyWrite[],
  pick: (tiers: Candidate[][]) => Candidate[][],
): AsyncGenerator<KeyWrite[]> {
  const { chart, container, render } = afterWrites(original, first);
  const rendered = first.length > 0 ? await render(chart.values) : container;
  const goal = { field, before: keyAt(rendered, field) ?? undefined, after, edit };
  const search = { tree: chart.values, container: rendered, render };
  for (const tier of pick(candidateTiers(chart, goal, container.name)))
    for await (const writes of writesByMarkers(search, tier, goal)) yield [...first, ...writes];
}

/** Writes to a chart's values that may reach the goal, the plainest first. None is proved yet. */
export async function* valuesWrites(search: ValuesSearch, goal: FieldGoal): AsyncGenerator<KeyWrite[]> {
  if (goal.after === undefined) return yield* removals(search, goal);
  const switches = goal.before === undefined ? await switchesFor(search, goal) : null;
  // A switch with the keys beside it is plainer than a block that replaces them, and such a block may need no switch.
  if (switches) yield* markedWrites(search, goal, switches, (tiers) => tiers.slice(0, 1));
  yield* markedWrites(search, goal, [], (tiers) => tiers);
  if (switches) yield* markedWrites(search, goal, switches, (tiers) => tiers.slice(1));
}
