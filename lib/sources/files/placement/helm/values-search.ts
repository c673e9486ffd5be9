import { HANDLER_TYPES } from '../../../../model/probe/probe';
import type { FieldGoal } from '../assign';
import { keyAt, startsWith, withKeys, type KeyWrite } from '../key-tree';
import { writesByMarkers } from '../marker-search';
import { findBindings, type Candidate, type RenderContainer } from '../markers';
import { findCopy, findSwitches, type HasSection } from './switches';
import { candidateTiers } from './values-candidates';
import type { ChartValues } from './values-keys';

export interface ValuesSearch {
  chart: ChartValues;
  /** As the values render it. */
  container: { name: string };
  render: RenderContainer;
}

function sectionTest({ render }: ValuesSearch, { field }: FieldGoal): HasSection {
  return async (values) => {
    const container = await render(values);
    return container ? Boolean(keyAt(container, field)) : null;
  };
}

function switchesFor(search: ValuesSearch, goal: FieldGoal): Promise<KeyWrite[] | null> {
  const wanted = { section: String(goal.field[0]), on: goal.after !== undefined };
  return findSwitches(search.chart, wanted, sectionTest(search, goal));
}

function afterWrites(search: ValuesSearch, writes: KeyWrite[]): ValuesSearch {
  return { ...search, chart: { ...search.chart, values: withKeys(search.chart.values, writes) } };
}

/** Each way to take the field out of a block that is passed through whole. */
async function emptyings({ chart, container, render }: ValuesSearch, goal: FieldGoal): Promise<KeyWrite[][]> {
  const [present = []] = candidateTiers(chart, goal, container.name);
  const bindings = await findBindings(chart.values, present, { unmarked: container, render });
  return bindings
    .filter(({ isBlock, field }) => isBlock && startsWith(goal.field, field))
    .map(({ key, field }) => [{ path: [...key, ...goal.field.slice(field.length)], value: undefined }]);
}

/** By a switch, by emptying the block that makes the probe, or by both. */
async function* removals(search: ValuesSearch, goal: FieldGoal): AsyncGenerator<KeyWrite[]> {
  const switches = await switchesFor(search, goal);
  if (switches) yield switches;
  for (const emptied of await emptyings(search, goal)) {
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

  const copy =
    goal.before === undefined && (await findCopy(search.chart, String(goal.field[0]), sectionTest(search, goal)));
  if (copy) yield* markedWrites(search, goal, copy, (tiers) => tiers);

  // A template that prints the first handler that is set hides the key of the new one, until the old one is gone.
  const old = HANDLER_TYPES.find((handler) => keyAt(goal.before, [handler]) && !keyAt(goal.after, [handler]));
  const removal = old && {
    field: [...goal.field, old],
    before: keyAt(goal.before, [old]),
    after: undefined,
    edit: null,
  };
  const [emptied] = removal ? await emptyings(search, removal) : [];
  if (emptied) yield* markedWrites(search, goal, emptied, (tiers) => tiers);
}
