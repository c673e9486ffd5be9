import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { describeSamples } from './describe-samples';
import { passes, provesEndpoint } from './probe-test';
import { endpointOf, testPathProblem } from './test-endpoint';

it.each([
  ['answered', 200, true, true, true, 'HTTP 200 after a redirect to /a'],
  ['answered', 404, true, false, false, 'HTTP 404 after a redirect to /a'],
  ['answered', 302, false, true, false, 'another host, /a, which the kubelet counts as a pass with a warning'],
  ['redirect-not-followed', null, false, false, false, 'a test is not allowed to follow (to /a)'],
  ['too-many-redirects', null, false, false, false, 'too many redirects (to /a)'],
])('judges a redirect that ends as %s %s', (result, status, followed, passed, proven, words) => {
  const sample = { result, status, seconds: 1, redirect: { to: '/a', followed } };
  expect(passes(sample)).toBe(passed);
  expect(provesEndpoint({ samples: [sample, { result: 'answered', status: 200 }] })).toBe(proven);
  expect(describeSamples([sample])).toContain(words);
});

it('gives an HTTP/2 probe no endpoint, so that no test is taken for its own', () => {
  expect(endpointOf({ httpGet: { port: 80, protocol: 'HTTP2' } }, [])).toBeNull();
  expect(endpointOf({ httpGet: { port: 80, protocol: 'HTTP1' } }, [])).toMatchObject({ port: 80 });
});

describe('testPathProblem', () => {
  it.each(['/', '/healthz', '/.well-known/live', '/v1..2/a.', '/...', '/a%20b', '/100%25', '/a?next=/../b&c=5%'])(
    'accepts %s',
    (path) => {
      expect(testPathProblem(path)).toBeNull();
    },
  );

  it.each([
    [['', 'healthz', '/a b', '/a#b', '/é', '/a\n'], 'must start with /'],
    [['/..', '/./a', '/a/../b', '/..?a', '/..;a/b', '/%2e%2E/', '/a%2f..%2fb', '/%252e%252e', '/a\\..\\b'], 'segment'],
    [['/a\\b', '/a%5cb', '/a%00', '/a%0d%0a'], 'a backslash or a control character'],
    [['/100%', '/%zz'], 'not followed by two hex digits'],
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
