import { describe, expect, it } from 'vitest';
import { PendingSignIns, returnPathOf } from './pending-sign-ins';
import { Cookies } from './cookies';
import { Seal } from './seal';

const SITE = new URL('https://probedeck.example.com');

describe('the way back from the provider', () => {
  it.each([
    ['/containers?q=a%20b&context=prod', '/containers?q=a%20b&context=prod'],
    [null, '/'],
    ['https://example.com/a', '/'],
    ['//example.com/a', '/'],
    ['/\\example.com', '/'],
    ['/\t/example.com', '/'],
    ['/.//example.com', '/'],
    ['javascript:void(0)', '/'],
    [`blob:${SITE.origin}/a`, '/'],
    ['/auth/sign-in', '/'],
  ])('for %j stays on the site', (asked, path) => {
    expect(returnPathOf(asked, SITE)).toBe(path);
  });

  it('does without a query that would not fit in a cookie', () => {
    expect(returnPathOf(`/audit?q=${'a'.repeat(2000)}`, SITE)).toBe('/audit');
  });
});

describe('sign-ins that were given up', () => {
  it("never fill the browser's Cookie header, and the latest are kept", async () => {
    const pendingSignIns = new PendingSignIns(new Cookies(SITE), new Seal('secret', 'test'));
    const jar = new Map();
    const headers = () => new Headers({ Cookie: [...jar.values()].join('; ') });
    for (let count = 0; count < 40; count++) {
      for (const line of await pendingSignIns.remember({ state: `s${count}`, returnTo: '/'.padEnd(300) }, headers())) {
        if (line.includes('Max-Age=0')) jar.delete(line.split('=')[0]);
        else jar.set(line.split('=')[0], line.split(';')[0]);
      }
    }
    expect(headers().get('cookie').length).toBeLessThan(4000);
    expect(await pendingSignIns.recall('s37', headers())).toMatchObject({ state: 's37' });
    expect(await pendingSignIns.recall('s0', headers())).toBeNull();
  });
});
