import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { asStored, heldAt, patchFields, undoWrites } from './field-patch';

const resource = (spec) => ({ metadata: { name: 'it', uid: 'uid' }, spec });
const set = (path, value) => ({ part: 'liveness', path: ['spec', ...path], value });
const UID = { op: 'test', path: '/metadata/uid', value: 'uid' };
const APP = ['containers', { name: 'app' }, 'probe'];

function undone(manifest, edits) {
  return patchFields(manifest, undoWrites(manifest, edits)).result.spec;
}

describe('patchFields', () => {
  it('tests the object, each entry on the way and the old value', () => {
    const manifest = resource({ containers: [{ name: 'proxy' }, { name: 'app', probe: { period: 1 } }] });
    expect(patchFields(manifest, [set(APP, null)]).operations).toEqual([
      UID,
      { op: 'test', path: '/spec/containers/1/name', value: 'app' },
      { op: 'test', path: '/spec/containers/1/probe', value: { period: 1 } },
      { op: 'remove', path: '/spec/containers/1/probe' },
    ]);
  });

  it('appends an entry only to the very list that it saw', () => {
    const containers = [{ name: 'proxy' }];
    expect(patchFields(resource({ containers }), [set(APP, 1)]).operations).toEqual([
      UID,
      { op: 'test', path: '/spec/containers', value: containers },
      { op: 'add', path: '/spec/containers/-', value: { name: 'app', probe: 1 } },
    ]);
  });

  it('creates no parent in order to remove something', () => {
    expect(patchFields(resource({}), [set(APP, null)])).toMatchObject({ edits: [], operations: [UID] });
  });
});

describe('undoWrites', () => {
  const key = fc.constantFrom('a', 'b');
  const name = fc.constantFrom('x', 'y', 'z');
  const leaf = fc.constantFrom('m', 'n');
  const path = fc.oneof(
    fc.tuple(key, key, leaf),
    fc.tuple(
      key,
      fc.constant('list'),
      name.map((entry) => ({ name: entry })),
      key,
      leaf,
    ),
  );
  const writes = fc
    .uniqueArray(fc.tuple(path, fc.option(fc.nat(2))), { selector: ([at]) => JSON.stringify(at) })
    .map((all) => all.map(([at, value]) => set(at, value)));
  // Made by two rounds of writes, so that it has parents that are empty, too.
  const manifests = fc
    .tuple(writes, writes)
    .map((rounds) => rounds.reduce((so, round) => patchFields(so, round).result, resource({})));

  it('restores exactly what was there, with no parent left behind', () => {
    fc.assert(
      fc.property(manifests, writes, (manifest, change) => {
        const { edits, result } = patchFields(manifest, change);
        for (const write of change) expect(heldAt(result, write.path)).toBe(write.value);
        expect(undone(result, asStored(edits, result))).toEqual(manifest.spec);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('keeps all that others have set since', () => {
    fc.assert(
      fc.property(manifests, writes, writes, (manifest, change, later) => {
        const { edits, result } = patchFields(manifest, change);
        const others = later.filter(
          (write) => !change.some((own) => JSON.stringify(own.path) === JSON.stringify(write.path)),
        );
        const spec = undone(patchFields(result, others).result, asStored(edits, result));
        for (const write of others) expect(heldAt({ spec }, write.path)).toBe(write.value);
        for (const edit of edits) expect(heldAt({ spec }, edit.path)).toBe(edit.before);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('removes the defaults that the API server put into a parent that it created', () => {
    const { edits } = patchFields(resource({}), [set(['health', 'timeout'], 8)]);
    const stored = resource({ health: { timeout: 8, enabled: true } });
    expect(undone(stored, asStored(edits, stored))).toEqual({});
  });
});
