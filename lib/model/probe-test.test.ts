import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { testPathProblem } from './probe-test';

describe('testPathProblem', () => {
  it.each(['/', '/healthz', '/.well-known/live', '/v1..2/a.', '/...', '/a%20b', '/100%25', '/a?next=/../b&c=5%'])(
    'accepts %s',
    (path) => {
      expect(testPathProblem(path)).toBeNull();
    },
  );

  it.each([
    [['', 'healthz', '/a b', '/a#b', '/é', '/a\n'], 'must begin with /'],
    [['/..', '/./a', '/a/../b', '/..?a', '/..;a/b', '/%2e%2E/', '/a%2f..%2fb', '/%252e%252e', '/a\\..\\b'], 'segment'],
    [['/a\\b', '/a%5cb', '/a%00', '/a%0d%0a'], 'a backslash or a control character'],
    [['/100%', '/%zz'], 'encodes nothing'],
    [['/%25252525252e'], 'too many times'],
  ])('refuses %j', (paths, problem) => {
    expect(paths.map(testPathProblem)).toEqual(paths.map(() => expect.stringContaining(problem)));
  });

  it('refuses a dot segment, however often each of its characters is encoded', () => {
    const encoded = (character, times) =>
      times ? `%${'25'.repeat(times - 1)}${character.charCodeAt(0).toString(16)}` : character;
    fc.assert(
      fc.property(fc.constantFrom('/./', '/../', '/..'), fc.array(fc.nat(6), { minLength: 4 }), (segment, times) => {
        const path = `/a${[...segment].map((character, index) => encoded(character, times[index])).join('')}`;
        expect(testPathProblem(path)).toMatch(/segment|too many times/);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
