import { describe, expect, it } from 'vitest';
import { applySplices } from '../format';
import { parseHcl } from './parse';
import { changeMembers } from './splices';
import { blocksOf } from './tree';

/** Changes the file's first block, or else its first attribute's object. */
async function change(text, { remove, ...changes }) {
  const { body } = await parseHcl(text);
  const holder = body.blocks[0] ?? body.attributes[0].value;
  const removeBlocks = remove && blocksOf(holder, remove);
  return applySplices(text, changeMembers(text, holder, { ...changes, removeBlocks }));
}

const addBlocks = [{ type: 'n', attributes: { m: 1 } }];

describe.each(['\n', '\r\n'])('changeMembers, with %j for a line end', (newline) => {
  it.each([
    ['sets a value', 'a {\n  b   = 1 # é\n}\n', { set: { b: 2 } }, 'a {\n  b   = 2 # é\n}\n'],
    [
      'lines up',
      'a {\n  long = 1 # x\n\n  c {}\n}\n',
      { set: { d: 2 } },
      'a {\n  long = 1 # x\n  d    = 2\n\n  c {}\n}\n',
    ],
    ['follows tabs', 'a {\n\tb = 1\n}', { addBlocks }, 'a {\n\tb = 1\n\n\tn {\n\t\tm = 1\n\t}\n}'],
    ['opens a one-line block', 'a { b = 1 } # x\n', { set: { b: 2, c: 3 } }, 'a {\n  b = 2\n  c = 3\n} # x\n'],
    ['opens an empty block', '\uFEFFa {}\n', { addBlocks }, '\uFEFFa {\n  n {\n    m = 1\n  }\n}\n'],
    ['swaps on one line', 'a { b = 1 }\n', { set: { b: undefined, c: 2 } }, 'a {\n  c = 2\n}\n'],
    ['removes a line', 'a {\n  # x\n  b = 1 // y\n  c = 2\n}\n', { set: { b: undefined } }, 'a {\n  # x\n  c = 2\n}\n'],
    ['removes blocks', 'a {\n  b = 1\n\n  c {}\n\n  c {\n  }\n}\n', { remove: 'c' }, 'a {\n  b = 1\n}\n'],
    ['swaps blocks', 'a {\n  c {}\n}\n', { remove: 'c', addBlocks }, 'a {\n  n {\n    m = 1\n  }\n}\n'],
    ['goes past a heredoc', 'a {\n  b = <<E\nx\nE\n}\n', { set: { c: 1 } }, 'a {\n  b = <<E\nx\nE\n  c = 1\n}\n'],
    ['adds a key', 'a = {\n  b = 1,\n}\n', { set: { c: { d: 2 } } }, 'a = {\n  b = 1,\n  c = {\n    d = 2\n  }\n}\n'],
    ['stays on one line', 'a = { b = 1 }\n', { set: { 'c.d': { e: 2 } } }, 'a = { b = 1, "c.d" = { e = 2 } }\n'],
    ['takes a comma along', 'a = { b = 1, c = 2 }\n', { set: { b: undefined } }, 'a = { c = 2 }\n'],
    ['swaps keys', 'a = { b = 1 }\n', { set: { b: undefined, c: 2 } }, 'a = { c = 2 }\n'],
  ])('%s', async (_, before, changes, after) => {
    expect(await change(before.replaceAll('\n', newline), changes)).toBe(after.replaceAll('\n', newline));
  });
});
