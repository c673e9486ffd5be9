import { describe, expect, it } from 'vitest';
import { storedChange } from '@/fixtures/changes';
import { containerOf, NOW } from '@/fixtures/scenes';
import { nextMove, nextUndoMove, progressOf } from './pacing';

const WATCHED = { watch: { since: NOW, counted: null } };
const [{ target, workload }] = storedChange().steps;

/** Each entry is a state, or a state with more about its step, its change or its item. */
function progress(entries) {
  const full = entries.map((entry) => (typeof entry === 'string' ? { state: entry } : entry));
  const items = full.map(({ state, item, trouble = null }) => ({
    ...{ target, edits: [{ workload, container: 'app', trouble }], hasPods: true, excused: false, kept: null },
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

const cacheWith = (assessment = null, spec = {}) => ({
  byName: () => ({ container: containerOf({ pods: [], spec }), assessment }),
});
const brief = (move) => (move.type === 'send' ? move.items.map(({ position }) => position) : move.type);
const move = (entries, cache = cacheWith()) => brief(nextMove(progress(entries), 2, cache));
const THREE = ['waiting', 'waiting', 'waiting'];
const SICK = {
  state: 'not-cured',
  step: { causeBefore: 'timeout' },
  change: { verdict: { cause: 'timeout' } },
  trouble: 'flapping',
};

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
    ['goes past one that is as sick as it was', [SICK, ...THREE], [1]],
    [
      'halts at one that is sick in a new way',
      [{ ...SICK, change: { verdict: { cause: 'slow-start' } } }, ...THREE],
      'halt',
    ],
    ['follows the last to its outcome', ['settled', 'watching'], []],
    ['finishes when all have had their turn', ['settled', 'skipped'], 'finish'],
  ])('%s', (_, entries, expected) => {
    expect(move(entries)).toEqual(expected);
  });

  const restarting = cacheWith({ trouble: 'restarting', verdict: { summary: '' } });

  it('halts when the same fault has become graver, or a settled workload falls ill', () => {
    expect(move([SICK, ...THREE], restarting)).toBe('halt');
    expect(move(['settled', ...THREE], restarting)).toBe('halt');
  });

  it('does not wait for a rollout that someone has paused', () => {
    expect(move(['stalled', ...THREE], cacheWith(null, { paused: true }))).toEqual([1]);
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
