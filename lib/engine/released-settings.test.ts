import { describe, expect, it, vi } from 'vitest';
import { load as parseYaml } from 'js-yaml';
import { CLUSTER, releasedPath, releasedText, restoreRelease } from '@/fixtures/release-0.1/data-folder';
import { onTestFinished } from '@/scripts/test-cleanup';
import { openSignIn } from '../auth/open-sign-in';
import { loadConfig } from '../config/config';
import { textLog } from '../log/log';

const load = (name: string) => loadConfig(releasedPath(name));

describe('the config files of release 0.1', () => {
  it('load with every value', async () => {
    const { url, signIn, rules, webhook } = parseYaml(releasedText('config.yaml'));
    const { operators, ...config } = await load('config.yaml');
    expect(config).toMatchObject({
      url: new URL(url),
      signIn: { method: 'oidc', prefix: 'team:', groups: ['sre', 'dev'], ...signIn.oidc },
      audit: { rules },
      ensure: {
        liveness: { httpGet: { path: '/health', port: 8080 }, initialDelaySeconds: 3, periodSeconds: 3 },
        startup: { failureThreshold: 20, periodSeconds: 5 },
        readiness: null,
      },
      offerContexts: 'listed',
      webhook,
    });
    expect(Object.fromEntries(config.contexts)).toEqual({
      staging: {},
      prod: { protected: true, readOnly: false, namespaces: ['shop', 'payments'] },
      archive: { readOnly: true },
    });
    expect(operators[0]).toMatchObject({
      group: 'example.com',
      kind: 'Database',
      strategy: 'merge',
      mergesHandlers: true,
      components: [
        {
          path: 'spec.{part}.{probe}Probe',
          container: 'server',
          probes: ['liveness', 'readiness'],
          within: 'spec.{part}',
          workloadPrefix: '{name}-',
        },
      ],
    });
  });

  it("load with a proxy's headers", async () => {
    const { signIn } = await load('config-proxy.yaml');
    expect(signIn).toMatchObject({ method: 'proxy', userHeader: 'X-User', groupsHeader: 'X-Groups' });
  });
});

describe('a session of release 0.1', () => {
  it('still signs its person in', async () => {
    const { dataFolder } = restoreRelease();
    // The provider is gone, and only a new sign-in needs it.
    const fetching = vi.spyOn(globalThis, 'fetch').mockImplementation(async () => new Response(null, { status: 503 }));
    onTestFinished(() => fetching.mockRestore());
    const { url, signIn: settings } = await load('config.yaml');
    const env = { PROBEDECK_OIDC_CLIENT_SECRET: 'unused', PROBEDECK_SESSION_SECRET: CLUSTER.sessionSecret };
    const signIn = await openSignIn(settings, { env, publicUrl: url, dataFolder, log: textLog(() => {}) });
    const { identity } = await signIn.sessionOf(new Headers({ cookie: CLUSTER.cookie }));
    expect(identity).toEqual({ name: 'team:ada@example.com', groups: ['team:sre'] });
  });
});
