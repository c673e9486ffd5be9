import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { dump, load, YAML11_SCHEMA } from 'js-yaml';
import { applyEdit } from '../../model/probe/probe-edit';
import { applySplices } from '../format';
import { yamlFormat } from './yaml-format';

async function editTo(text, change) {
  const [entry] = (await yamlFormat.read(text)).entries;
  return applySplices(text, entry.edit(change(entry.manifest)));
}

const edit = (text, patch) => editTo(text, (manifest) => applyEdit(manifest, patch));
const startupProbe = { exec: { command: ['a', 'b c'] }, periodSeconds: 5 };

describe('editing YAML and JSON', () => {
  it.each([
    ['a value beside its comment', 'a:   1   # one\nb: 2', { a: 30 }, 'a:   30   # one\nb: 2'],
    [
      'a quoted string',
      `d: z\nc: z\na: 'x'\nb: "w"`,
      { a: "it's", b: 'v', c: 'yes' },
      `d: z\nc: "yes"\na: 'it''s'\nb: "v"`,
    ],
    ['a last line with no break', 'a: 1\r\nb: 2', { c: 3 }, 'a: 1\r\nb: 2\r\nc: 3'],
    ['mixed line ends', 'a:\r\n  x: 1\nb: 2\r\n', { a: { z: 1 }, c: 3 }, 'a:\r\n  x: 1\n  z: 1\nb: 2\r\nc: 3\r\n'],
    ['a block scalar that ends the file', 'a: 1\nb: |\n  x', { c: 3 }, 'a: 1\nc: 3\nb: |\n  x'],
    ['a block scalar that keeps its blank lines', 'b: |+\n  x\n\n', { c: 3 }, 'b: |+\n  x\n\nc: 3\n'],
    ['comments under the last key', 'a:\n  x: 1\n  # z: 2\n# End\n', { b: 1 }, 'a:\n  x: 1\n  # z: 2\nb: 1\n# End\n'],
    ['padded flow style', 'a: { x: 1 }', { a: { z: { w: 'a,b' } } }, 'a: { x: 1, z: { w: "a,b" } }'],
    ['flow style with comments', '{\n  a: 1 # one\n}', { b: 2 }, '{\n  a: 1, # one\n  b: 2\n}'],
    ['flow style with a last comma', '{\n  a: 1, # one\n}', { b: 2 }, '{\n  a: 1, # one\n  b: 2,\n}'],
    ['minified JSON', '{"a":"x","b":2}', { c: { d: ['e', 1] } }, '{"a":"x","b":2,"c":{"d":["e",1]}}'],
    ['JSON with no string value', '{"a":1}', { b: 'x' }, '{"a":1,"b":"x"}'],
    ['JSON with tabs', '{\n\t"a": "x"\n}\n', { b: ['y'] }, '{\n\t"a": "x",\n\t"b": [\n\t\t"y"\n\t]\n}\n'],
    ['an item of a typed List', 'kind: PodList\nitems:\n- a: 1\n', { b: 2 }, 'kind: PodList\nitems:\n- a: 1\n  b: 2\n'],
    ['an unused anchor', 'a: &a {x: &x 1}', { a: { x: 2 } }, 'a: &a {x: &x 2}'],
    ['a merged key', 'a: &a {x: 1}\nb:\n  <<: *a\n', { b: { x: 2 } }, 'a: &a {x: 1}\nb:\n  <<: *a\n  x: 2\n'],
    ['an anchor and its alias alike', 'a: &a {x: 1}\nb: *a', { a: { x: 2 }, b: { x: 2 } }, 'a: &a {x: 2}\nb: *a'],
    [
      'one handler for another',
      'httpGet:\n  port: 1\nperiodSeconds: 1\n',
      { httpGet: null, grpc: { port: 2 } },
      'grpc:\n  port: 2\nperiodSeconds: 1\n',
    ],
    [
      'a probe beside the others, with wide and indented lists',
      'args:\n    -   x\nreadinessProbe:\n    grpc: 1\nenv: []\n',
      { startupProbe },
      'args:\n    -   x\nreadinessProbe:\n    grpc: 1\nstartupProbe:\n    exec:\n        command:\n            -   a\n            -   b c\n    periodSeconds: 5\nenv: []\n',
    ],
    [
      'a probe laid out like its neighbour',
      `livenessProbe:\n  exec:\n    command: ['a', 'z']\n`,
      { startupProbe },
      `livenessProbe:\n  exec:\n    command: ['a', 'z']\nstartupProbe:\n  exec:\n    command: ['a', 'b c']\n  periodSeconds: 5\n`,
    ],
  ])('edits %s, and takes the edit back', async (_, text, patch, edited) => {
    expect(await edit(text, patch)).toBe(edited);
    const [{ manifest }] = (await yamlFormat.read(text)).entries;
    expect(await editTo(edited, () => manifest)).toBe(text);
  });

  it.each([
    ['- a: 1\n  b: 2\n', { a: null }, '- b: 2\n'],
    ['- a: 1\n  # Why.\n  b: 2\n', { a: null }, '- # Why.\n  b: 2\n'],
    ['a: 1\nb: 2\n', { a: null }, 'b: 2\n'],
    ['a: 1\r\nb: 2\nc: 3\r\n', { b: null }, 'a: 1\r\nc: 3\r\n'],
    ['a: 1\nb: 2\na: 3\n', { a: null }, 'b: 2\n'],
    ['a: # none\nb: 2\n', { a: 1 }, 'a: 1 # none\nb: 2\n'],
    ['a:\n  x: 1\n', { a: { x: null } }, 'a: {}\n'],
    ['a: &a 1\nb: *a\n', { b: null }, 'a: &a 1\n'],
  ])('edits %j with %j', async (text, patch, edited) => {
    expect(await edit(text, patch)).toBe(edited);
  });

  it.each([
    ['a: &a\n  x: 1\nb: *a', { a: { x: 2 } }, /anchor \(&\) that line 3 uses/],
    ['a: &a\n  x: 1\nb: {<<: *a}', { a: { z: 2 } }, /line 3 uses/],
    ['a: {x: &x 1}\nb: *x', { a: null }, /line 1 has an anchor \(&\) that line 2 uses/],
    ['a: &a {x: 1}\nb: *a', { b: { x: 2 } }, /Line 2 is an alias/],
    ['a: &a {x: 1}\nb: {<<: *a, z: 1}', { b: { x: null } }, /merge key \(<<\) at line 2/],
    ['kind: List\nitems:\n- &a {x: 1}\n- *a', { x: 2 }, /line 4 uses/],
  ])('refuses to edit %j with %j', async (text, patch, message) => {
    await expect(edit(text, patch)).rejects.toMatchObject({ code: 'locked', message: expect.stringMatching(message) });
  });
});

describe('any edit', () => {
  const awkward = ['yes', 'N', '010', '1e3', '1_0', '1:30', '~', '', '<<', '=', '2001-01-01', '.inf', '0o7', '.', '-'];
  const unit = fc.constantFrom(...'ab1 -:#,[]{}\'"\\\n\r\t&*!|>%@`?é😀\x1b\x85\u2028\ufeff');
  const anyText = fc.oneof(fc.constantFrom(...awkward), fc.string({ unit, maxLength: 5 }));
  const objectOf = (text) => {
    const key = fc.constantFrom('a', 'b', 'image', 'livenessProbe', 'startupProbe');
    const { object } = fc.letrec((tie) => ({
      value: fc.oneof({ maxDepth: 3 }, fc.nat(9), text, tie('object'), fc.array(tie('value'), { maxLength: 3 })),
      object: fc.dictionary(key, tie('value'), { noNullPrototype: true }),
    }));
    return object.map((spec) => ({ kind: 'Pod', spec }));
  };
  const tame = objectOf(fc.constantFrom('x', 'yes', 'a: b', 'two\nlines\n', 'no\nend', 'kept\n\n'));
  const yaml = (options) => (value) => dump(value, { noRefs: true, ...options });
  const layout = fc
    .tuple(
      fc.constantFrom(
        yaml({}),
        yaml({ seqNoIndent: true, forceQuotes: true }),
        yaml({ indent: 4 }),
        yaml({ flowLevel: 0, flowBracketPadding: true }),
        yaml({ flowLevel: 2 }),
        (value) => JSON.stringify(value, null, 2).replace(/"(\w+)":/g, '$1:'),
        (value) => JSON.stringify(value),
        (value) => JSON.stringify(value, null, '\t'),
      ),
      fc.constantFrom('\n', '\r\n'),
    )
    .map(
      ([print, eol]) =>
        (value) =>
          print(value).replaceAll('\n', eol),
    );
  const OPTIONS = { seed: 1, numRuns: 100 };

  it('reads back as it was meant, also to another reader, and leaves the other documents alone', async () => {
    const rest = '\n---\n# Next.\nb:   2';
    const property = fc.asyncProperty(tame, objectOf(anyText), layout, async (before, after, print) => {
      const text = print(before);
      const edited = await editTo(text.replace(/\r?\n$/, '') + rest, () => after);
      expect(edited.endsWith(rest)).toBe(true);
      expect((await yamlFormat.read(edited)).entries.map(({ manifest }) => manifest)).toEqual([after, { b: 2 }]);
      const own = `${edited.slice(0, -rest.length)}\n`;
      expect(text.startsWith('{"') ? JSON.parse(own) : load(own, { schema: YAML11_SCHEMA })).toEqual(after);
    });
    await fc.assert(property, OPTIONS);
  });

  it('that adds a probe is taken back to the same bytes', async () => {
    const property = fc.asyncProperty(tame, objectOf(anyText), layout, async ({ spec }, readinessProbe, print) => {
      const text = print({ spec: { name: 'app', ...spec } });
      const added = await edit(text, { spec: { readinessProbe } });
      expect(added).not.toBe(text);
      expect(await edit(added, { spec: { readinessProbe: null } })).toBe(text);
    });
    await fc.assert(property, OPTIONS);
  });
});
