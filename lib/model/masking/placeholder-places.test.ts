import { describe, expect, it } from 'vitest';
import { whyMisplaced } from './placeholder-places';

const exec = (line) => ({ exec: { command: line.split(' ') } });
const http = (path, headers = {}) => ({
  httpGet: { port: 80, path, httpHeaders: Object.entries(headers).map(([name, value]) => ({ name, value })) },
});
const [FIRST, SECOND] = ['[masked:liveness-1]', '[masked:liveness-2]'];
const why = (edit, liveness) => whyMisplaced({ liveness: edit }, { startup: null, liveness, readiness: null });

describe('whyMisplaced', () => {
  it.each([
    [http('/', { Accept: '*/*', authorization: FIRST }), http('/', { Authorization: 'abc' })],
    [http('/', { Cookie: SECOND }), http('/', { Authorization: 'abc', Cookie: 'def' })],
    [http(`/live?full=1&token=${FIRST}`), http('/?token=abc')],
    [exec(`check -v --token ${FIRST}`), exec('check --token abc')],
    [null, exec('check --token abc')],
  ])('has nothing against %j for %j', (edit, present) => {
    expect(why(edit, present)).toBeUndefined();
  });

  it("lets another probe copy the liveness probe's handler", () => {
    const probes = { startup: null, liveness: exec('check --token abc'), readiness: null };
    expect(whyMisplaced({ startup: exec(`check --token ${FIRST}`) }, probes)).toBeUndefined();
  });

  it.each([
    [http('/', { Authorization: FIRST }), http('/', { 'X-Api-Key': 'def', Authorization: 'abc' })],
    [http(`/?token=${FIRST}`), http('/?key=def&token=abc')],
    [exec(`check --token ${FIRST}`), exec('check --password def --token abc')],
    [exec(`check --token ${FIRST}`), exec('check --token def --token abc')],
  ])('refuses %j, once another secret is put first in %j', (edit, present) => {
    expect(why(edit, present)).toContain(`${FIRST} is in a different position in this container now`);
  });
});
