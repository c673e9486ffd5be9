import { describe, expect, it } from 'vitest';
import { storedChange } from '@/fixtures/changes';
import { containerOf, NOW } from '@/fixtures/scenes';
import { viewSummary } from './batch-view';
import { nextMove, nextUndoMove, progressOf } from './pacing';

const WATCHED = { watch: { since: NOW, counted: null } };
const [{ target }] = storedChange().steps;

/** Each entry is a state, or a state with more about its step, its change or its item. */
function progress(entries) {
  const full = entries.map((entry) => (typeof entry === 'string' ? { state: entry } : entry));
  const items = full.map(({ state, item }) => ({
    ...{
      target,
      edits: [{ workload: target, container: 'app' }],
      ailments: [],
      hasPods: true,
      excused: false,
      kept: null,
    },
    ...{ skipped: state === 'skipped' ? 'No.' : null, ...item },
  }));
  const changes = full.flatMap(({ state, step, change, undo }, item) => {
    if (state === 'waiting' || state === 'skipped') return [];
    const batch = { id: 'batch', item };
    const made = storedChange({ causeBefore: null, ...WATCHED, ...step }, { state, batch, ...change });
    return undo ? [storedChange({}, { batch, undoes: made.id, ...undo }), made] : made;
  });
  return progressOf({ items }, changes);
}

/** The cache of a workload whose pods have `app` and `proxy`, with the assessments that are given. */
function cacheWith(sick = {}, scene = {}) {
  const own = containerOf({ pods: [], ...scene });
  const workload = { ...own.workload, podSpec: { containers: [{ name: 'app' }, { name: 'proxy' }] } };
  const byName = (_, name) => ({ container: { ...own, workload, spec: { name } }, assessment: sick[name] ?? null });
  return { byName, atDestination: () => [] };
}
const ill = (cause, harm) => ({ trouble: 'restarting', harm, verdict: { cause, summary: '' } });
const brief = (move) => (move.type === 'send' ? move.items.map(({ position }) => position) : move.type);
const move = (entries, cache = cacheWith()) => brief(nextMove(progress(entries), 2, cache));
const THREE = ['waiting', 'waiting', 'waiting'];

describe('nextMove', () => {
  it.each([
    ['sends one to begin with', THREE, [0]],
    ['waits while the first is watched', ['watching', ...THREE], []],
    ['waits while the first is stalled', ['stalled', ...THREE], []],
    ['sends a few once it has settled', ['settled', ...THREE], [1, 2]],
    ['fills only the free places', ['settled', 'rolling-out', ...THREE], [2]],
    ['takes no proof from a workload with no pods', [{ state: 'settled', step: { watch: null } }, ...THREE], [1]],
    ['takes none from one that was skipped, refused or reverted', ['skipped', 'failed', 'reverted', ...THREE], [3]],
    ['needs none where no pod is left to harm', THREE.map((state) => ({ state, item: { hasPods: false } })), [0, 1]],
    ['halts at one that got worse', ['settled', 'not-cured', ...THREE], 'halt'],
    ['halts even if that was the last', ['settled', 'not-cured'], 'halt'],
    ['goes past one that was excused', ['settled', { state: 'not-cured', item: { excused: true } }, ...THREE], [2, 3]],
    ['follows the last to its outcome', ['settled', 'watching'], []],
    ['finishes when all have had their turn', ['settled', 'skipped'], 'finish'],
  ])('%s', (_, entries, expected) => {
    expect(move(entries)).toEqual(expected);
  });

  it.each([
    ['an old pod', true, []],
    ['a new pod', false, 'halt'],
  ])('where %s begins to flap in a rollout', (_, outdated, expected) => {
    const app = { ...ill('timeout', 340), trouble: 'flapping', observation: { symptoms: [{ replica: { outdated } }] } };
    expect(move(['rolling-out', 'waiting'], cacheWith({ app }))).toEqual(expected);
  });

  const ailments = [{ name: 'web / app', cause: 'timeout', gravity: 31 }];
  it.each([
    ['goes past one that is as sick as it was', 'not-cured', { app: ill('timeout', 312) }, [1]],
    ['waits while its sick pods are replaced', 'rolling-out', { app: ill('hang', 540) }, []],
    ['halts at a new cause', 'not-cured', { app: ill('slow-start', 310) }, 'halt'],
    ['halts when more of the pods have it', 'not-cured', { app: ill('timeout', 340) }, 'halt'],
    [
      'halts when it hides the breaking of another container',
      'not-cured',
      { app: ill('timeout', 310), proxy: ill('crash', 540) },
      'halt',
    ],
    ['halts at a container that was not edited', 'watching', { proxy: ill('crash', 540) }, 'halt'],
    ['halts at trouble that comes late', 'cured', { app: ill('hang', 540) }, 'halt'],
  ])('with a workload that was sick, %s', (_, state, sick, expected) => {
    expect(move([{ state, item: { ailments } }, ...THREE], cacheWith(sick))).toEqual(expected);
  });

  it('takes no proof from a pod that is not ready as a whole', () => {
    expect(move(['settled', ...THREE], cacheWith({}, { pods: [{ ready: false }] }))).toEqual([1]);
  });

  it('goes past a stall that was excused', () => {
    expect(move([{ state: 'stalled', item: { excused: true } }, ...THREE])).toEqual([1]);
  });

  it('does not wait for a rollout that someone has paused', () => {
    expect(move(['stalled', ...THREE], cacheWith({}, { spec: { paused: true } }))).toEqual([1]);
  });
});

describe('nextUndoMove', () => {
  const undoing = (secondsAgo) => ({
    state: 'undone',
    undo: { state: 'rolling-out', createdAt: NOW - secondsAgo * 1000 },
  });

  it.each([
    ['takes the sick first, then the latest', ['settled', 'not-cured', 'settled', 'watching', 'waiting'], [1, 3]],
    ['waits for earlier undos to roll out', ['settled', undoing(5), undoing(5)], []],
    ['but not for ever', ['settled', undoing(500), undoing(5)], [0]],
    ['waits for a patch whose answer is not known', [{ state: 'rolling-out', step: { state: 'pending' } }], []],
    [
      'leaves what is not in place, or was refused',
      ['reverted', 'failed', { state: 'settled', item: { kept: 'No.' } }],
      'finish',
    ],
  ])('%s', (_, entries, expected) => {
    expect(brief(nextUndoMove(progress(entries), 2, NOW))).toEqual(expected);
  });
});

describe('the reason for a halt', () => {
  const lead = `${target.kind} ${target.name} in ${target.namespace} got worse.`;
  it.each([
    ['not-cured', `${lead} Now it is restarting.`],
    ['undone', `${lead} Its change was undone.`],
  ])('while that change is %s', (state, shown) => {
    const all = progress([state, 'waiting']);
    const items = all.map(({ item }) => ({ ...item, alsoReaches: [] }));
    const detail = `${lead} Now it is restarting.`;
    const batch = { state: 'halted', detail, testRoutes: [], createdAt: NOW, items };
    expect(viewSummary({ identity: null, canSee: () => true }, batch, all).detail).toBe(shown);
  });
});
