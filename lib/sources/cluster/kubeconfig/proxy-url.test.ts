import { describe, expect, it } from 'vitest';
import { proxyFromEnvironment } from './proxy-url';

const PROXY = 'http://proxy.test:3128';
const proxyFor = (server, env) => proxyFromEnvironment(new URL(server), env);

describe('proxyFromEnvironment', () => {
  it("takes the variable for the server's scheme, in either case", () => {
    expect(proxyFor('https://api.test', { https_proxy: PROXY })).toBe(PROXY);
    expect(proxyFor('http://api.test', { HTTP_PROXY: PROXY })).toBe(PROXY);
    expect(proxyFor('https://api.test', { HTTP_PROXY: PROXY })).toBeUndefined();
  });

  it('takes a proxy without a scheme for an HTTP one', () => {
    expect(proxyFor('https://api.test', { HTTPS_PROXY: 'proxy.test:3128' })).toBe(PROXY);
  });

  it.each([
    ['https://localhost:6443', ''],
    ['https://127.0.0.2', ''],
    ['https://[::1]', ''],
    ['https://api.corp.test', '*'],
    ['https://api.corp.test', 'other.test, API.corp.test'],
    ['https://api.corp.test', 'corp.test'],
    ['https://api.corp.test', '.corp.test'],
    ['https://api.corp.test', '*.corp.test'],
    ['https://api.corp.test', 'api.corp.test:443'],
    ['https://api.corp.test:6443', 'corp.test:6443'],
    ['https://192.0.2.7', '192.0.2.0/24'],
    ['https://[2001:db8::7]', '2001:db8::/32'],
    ['https://[2001:db8::7]', '2001:db8::7'],
    ['https://[2001:db8::7]:6443', '[2001:db8::7]:6443'],
  ])('goes straight to %s when NO_PROXY is "%s"', (server, NO_PROXY) => {
    expect(proxyFor(server, { HTTPS_PROXY: PROXY, NO_PROXY })).toBeUndefined();
  });

  it.each([
    ['https://notcorp.test', 'corp.test'],
    ['https://corp.test', '.corp.test'],
    ['https://api.corp.test:6443', 'api.corp.test:443'],
    ['https://192.0.2.7', '198.51.100.0/24'],
    ['https://192.0.2.7', '2.7'],
    ['https://192.0.2.7', '192.0.2.0/,192.0.2.0/-1,192.0.2.0/1.5,192.0.2.0/33'],
  ])('uses the proxy for %s when NO_PROXY is "%s"', (server, NO_PROXY) => {
    expect(proxyFor(server, { HTTPS_PROXY: PROXY, NO_PROXY })).toBe(PROXY);
  });
});
