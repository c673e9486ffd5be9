import { describe, expect, it } from 'vitest';
import { fakeLog, internalsOf } from '@/fixtures/engine-internals';
import { webhookSettingsSchema } from '../config/webhook-settings';
import { openAlerting } from './open-alerting';

const SHOP = { namespaces: ['shop'] };
const open = (env, webhook = null) =>
  openAlerting({ engines: { home: { internals: internalsOf() } }, config: { webhook }, env, log: fakeLog() });

describe('the settings for alerting', () => {
  it('leave it off by default', async () => {
    expect(await open({ PROBEDECK_METRICS_TOKEN: '' })).toBeNull();
  });

  it.each([
    [{}, SHOP, /Set its address in PROBEDECK_WEBHOOK_URL/],
    [{ PROBEDECK_WEBHOOK_URL: 'https://chat.invalid/hunter2' }, null, /no webhook.namespaces/],
    [{ PROBEDECK_WEBHOOK_URL: 'chat.invalid/hunter2' }, SHOP, /must be an http or https address/],
    [{ PROBEDECK_WEBHOOK_URL: 'https://a:hunter2@chat.invalid' }, SHOP, /no user or password/],
    [{ PROBEDECK_METRICS_TOKEN: 'hunter2', PROBEDECK_TOKEN: 'hunter2' }, null, /Use a different token/],
    [{ PROBEDECK_METRICS_TOKEN: 'hunter2\n', PROBEDECK_TOKEN: 'hunter2\n' }, null, /same as PROBEDECK_TOKEN/],
    [{ PROBEDECK_METRICS_TOKEN: 'hunter2', PROBEDECK_PROXY_SECRET: 'hunter2' }, null, /same as PROBEDECK_PROXY_SECRET/],
  ])('refuse %j with %j, and quote no secret', async (env, webhook, reason) => {
    const { message } = await open(env, webhook).catch((error) => error);
    expect(message).toMatch(reason);
    expect(message).not.toContain('hunter2');
  });

  it.each([
    [{ namespaces: [] }, 'name at least one'],
    [{ namespaces: ['shop-*'] }, 'the name of a namespace'],
    [{ ...SHOP, url: 'https://chat.invalid' }, 'goes in PROBEDECK_WEBHOOK_URL'],
  ])('refuse the webhook %j', (settings, reason) => {
    expect(webhookSettingsSchema.safeParse(settings).error.issues[0].message).toContain(reason);
  });
});
