import { describe, expect, it } from 'vitest';
import { applyPatch } from './apply-patch';

describe('applyPatch', () => {
  it('changes neither its arguments nor a part that an alias shares', () => {
    const shared = { x: 1 };
    const added = {};
    const patched = applyPatch({ a: shared, b: shared }, [
      { op: 'add', path: '/a/x', value: added },
      { op: 'add', path: '/a/x/y', value: 2 },
    ]);
    expect([patched, shared, added]).toEqual([{ a: { x: { y: 2 } }, b: { x: 1 } }, { x: 1 }, {}]);
  });

  it('passes a test for null on an absent field, and a test with keys in another order', () => {
    const object = { a: { x: 1, y: 2 } };
    const tests = [
      { op: 'test', path: '/a/z', value: null },
      { op: 'test', path: '/a', value: { y: 2, x: 1 } },
    ];
    expect(applyPatch(object, tests)).toEqual(object);
  });

  it.each([
    { op: 'test', path: '/a', value: null },
    { op: 'test', path: '/a', value: 'other' },
    { op: 'remove', path: '/b' },
    { op: 'add', path: '/b/c', value: 1 },
  ])('reports a conflict for $op at $path, and quotes no value', (operation) => {
    expect(() => applyPatch({ a: 'hunter2' }, [operation])).toThrow(
      expect.objectContaining({ code: 'conflict', message: expect.not.stringContaining('hunter2') }),
    );
  });
});
