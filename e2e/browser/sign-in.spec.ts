import type { Page } from '@playwright/test';
import { CLIENT, startProvider } from '../support/oidc-provider';
import { Probedeck } from '../support/probedeck';
import { startTlsProxy } from '../support/tls-proxy';
import { expect, expectAccessible, test } from './fixtures';

// These need no lab. The browser reaches Probedeck by a host name, through a TLS proxy.

// Far more than a cookie could hold.
const GROUPS = ['équipe-sre', ...Array.from({ length: 200 }, (_, index) => `${crypto.randomUUID()}-${index}`)];
const ACCOUNTS = {
  zoe: { email: 'zoë@example.com', email_verified: true, groups: GROUPS },
  unverified: { email: 'zoë@example.com', email_verified: false },
};

const probedeck = new Probedeck();
let proxy: Awaited<ReturnType<typeof startTlsProxy>>;
let provider: Awaited<ReturnType<typeof startProvider>>;

test.use({ ignoreHTTPSErrors: true });
test.describe.configure({ mode: 'serial' });

test.beforeAll(async () => {
  proxy = await startTlsProxy(() => probedeck.origin);
  provider = await startProvider(proxy.url, ACCOUNTS);
  provider.isDown = true;
  await probedeck.launch(['--demo', '--url', proxy.url], {
    config: { signIn: { oidc: { issuer: provider.issuer, clientId: CLIENT.id } } },
    env: { PROBEDECK_OIDC_CLIENT_SECRET: CLIENT.secret },
  });
});

test.afterAll(async () => {
  await probedeck.stop();
  provider.stop();
  proxy.stop();
});

async function logIn(page: Page, account: string): Promise<void> {
  await page.getByLabel('Account').fill(account);
  await page.getByRole('button', { name: 'Log in' }).click();
}

test('a sign-in that fails says why, and can be tried again', async ({ page }) => {
  await page.goto(`${proxy.url}/audit`);
  await expect(page.getByRole('main')).toContainText(
    `provider at ${provider.issuer} cannot be used: it returned HTTP 503`,
  );
  provider.isDown = false;

  await page.getByRole('link', { name: 'Try again' }).click();
  await logIn(page, '<b>nobody</b>');
  await expect(page.getByRole('main')).toContainText('access_denied: there is no <b>nobody</b>');

  await page.getByRole('link', { name: 'Try again' }).click();
  await logIn(page, 'unverified');
  await expect(page.getByRole('main')).toContainText('does not say that your email address is verified');
  await expect(page.getByRole('link', { name: 'Try again' })).toHaveAttribute('href', '/audit');

  await page.context().clearCookies();
  await page.reload();
  await expect(page.getByRole('main')).toContainText('started in another browser');
});

test('a person signs in, signs out in one tab, and signs in again where the other was', async ({ page, context }) => {
  const address = `${proxy.url}/containers?q=checkout`;
  const other = await context.newPage();
  await other.goto(`${proxy.url}/changes`);
  await page.goto(address);
  await logIn(page, 'zoe');
  await expect(page.getByRole('rowheader').first()).toContainText('checkout');
  expect(page.url()).toBe(address);
  // It left for the provider first, and comes back last.
  await logIn(other, 'zoe');
  await expect(other.getByRole('heading', { level: 1 })).toHaveText('Changes');

  const [cookie, ...more] = await context.cookies(proxy.url);
  expect([cookie, more]).toMatchObject([{ httpOnly: true, secure: true, sameSite: 'Lax' }, []]);
  const replay = (path: string, init: RequestInit = {}) =>
    fetch(probedeck.origin + path, { ...init, headers: { Cookie: `${cookie.name}=${cookie.value}`, ...init.headers } });
  expect((await replay('/auth/sign-out', { method: 'POST', headers: { Origin: provider.issuer } })).status).toBe(403);
  expect((await replay('/api/status')).status).toBe(200);

  // The first message comes at once only if nothing on the way holds the stream back.
  const listen = () =>
    new Promise((resolve) => (new EventSource('/api/stream').onmessage = ({ data }) => resolve(data)));
  expect(await page.evaluate(listen)).toBe('[]');
  await expect(page.getByRole('status', { name: 'Connection' })).toHaveText('Snapshot');

  await other.getByRole('button', { name: 'Account: probedeck:zoë@example.com' }).click();
  const groups = other.getByRole('list', { name: 'Groups' }).getByRole('listitem');
  expect(await groups.allTextContents()).toEqual(GROUPS.map((group) => `probedeck:${group}`));
  await expectAccessible(other);
  await other.getByRole('button', { name: 'Sign out' }).click();
  await other.getByRole('button', { name: 'Log out' }).click();
  await expect(other.getByRole('heading')).toHaveText('You are signed out');
  expect(await (await replay('/api/status')).json()).toMatchObject({ error: { code: 'unauthenticated' } });

  // Nothing changes in a recording, so only the end of its stream can have told this tab.
  await expect(page.getByRole('banner')).toContainText('Your session has ended');
  await page.getByRole('button', { name: 'Sign in again' }).click();
  await logIn(page, 'zoe');
  await expect(page.getByRole('rowheader').first()).toContainText('checkout');
  expect(page.url()).toBe(address);
  expect(probedeck.output).not.toMatch(/token=|the client secret/);
});
