import { expect, it } from 'vitest';
import { blankStrings } from './blank';

it.each([
  ['var.a', 'var.a'],
  ['f("a\\"b", var.c, "$${")', 'f("…", var.c, "…")'],
  ['f("a ${g({ b = "}" }, "c")} d", 1)', 'f("…", 1)'],
  ['f(<<-E\n  a "\n  E\n, 1)', 'f("…"\n, 1)'],
  ['f(a, # b "\n c /* d */)', 'f(a, \n c )'],
])('blanks the strings of %j', (written, shown) => {
  expect(blankStrings(written)).toBe(shown);
});
