import { describe, expect, it } from 'vitest';
import { storedChange } from '@/fixtures/changes';
import { ago, NOW } from '@/fixtures/scenes';
import { findReverts } from './reverts';

const edit = (before, after, state = 'cured') =>
  storedChange(
    { edits: [{ part: 'liveness', path: ['spec', 'probe'], before, after, created: null }] },
    { id: JSON.stringify(after), state },
  );
const target = (probe, managedFields = []) => ({ metadata: { name: 'web', managedFields }, spec: { probe } });
const [one, three, five] = [1, 3, 5].map((timeout) => ({ timeout }));

const SITE = storedChange().steps[0].destinationId;

describe('findReverts', () => {
  it.each([
    ['it still holds', [edit(one, three)], three, []],
    ['the old value is back', [edit(one, three)], one, ['reverted']],
    ['it is back, beside another new field', [edit(one, three)], { ...one, period: 2 }, ['reverted']],
    ['an added probe is gone', [edit(null, three)], undefined, ['reverted']],
    ['a finished change was edited on', [edit(one, three)], five, []],
    ['an unfinished one was', [edit(one, three, 'watching')], five, ['superseded']],
    ['we went back ourselves', [edit(three, one), edit(one, three)], one, []],
    ['two changes were lost at once', [edit(three, five), edit(one, three)], one, ['reverted', 'reverted']],
    ['only the later one was', [edit(three, five), edit(one, three)], three, ['reverted']],
    [
      'an undone value is then deployed',
      [{ ...edit(three, one), undoes: 'it' }, edit(one, three, 'undone')],
      three,
      [],
    ],
    [
      'a probe was removed, added back without a field, and edited',
      [edit(one, five), edit(null, one), edit({ ...one, delay: 2 }, null), edit(one, { ...one, delay: 2 })],
      five,
      [],
    ],
    ['it was undone', [edit(three, one), edit(one, three, 'undone')], one, []],
  ])('when %s', (_, newestFirst, probe, states) => {
    expect(findReverts(SITE, newestFirst, target(probe), NOW).map(({ state }) => state)).toEqual(states);
  });

  const owns = { 'f:spec': { 'f:probe': { 'f:timeout': {} } } };
  it.each([
    [
      one,
      [
        { manager: 'scaler', time: ago(-9) },
        { manager: 'rook', time: ago(-5), fieldsV1: owns },
      ],
      'rook',
      'The field manager rook',
    ],
    [
      null,
      [
        { manager: 'argocd', time: ago(-5) },
        { manager: 'status', subresource: 'status', time: ago(-9) },
      ],
      'argocd',
      'Probably',
    ],
    [
      null,
      [
        { manager: 'kubectl', time: ago(600) },
        { manager: 'probedeck', time: ago(0) },
      ],
      null,
      'An unknown client',
    ],
  ])('names who put back %j, given %j', (before, managedFields, by, words) => {
    expect(findReverts(SITE, [edit(before, three)], target(before, managedFields), NOW)).toMatchObject([
      { reverted: { by }, detail: expect.stringContaining(words) },
    ]);
  });
});
