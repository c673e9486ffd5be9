import { afterEach, expect, it, vi } from 'vitest';
import { openGuard } from './settings';

afterEach(() => vi.unstubAllEnvs());

async function tokenFor(value) {
  vi.stubEnv('PROBEDECK_TOKEN', value);
  return (await openGuard({ url: null, signIn: null }, { host: '0.0.0.0', port: 4466, logFormat: 'text' })).token;
}

it('takes a token without the line break of the file that it came from', async () => {
  expect(await tokenFor('from-a-file\n')).toBe('from-a-file');
});

it.each([undefined, '', '\n'])('makes a token when there is no sign-in and PROBEDECK_TOKEN is %j', async (value) => {
  expect(await tokenFor(value)).toMatch(/^[\w-]{32}$/);
});
