import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { checkResource, groupResource, healing } from '@/fixtures/health-checks';
import { hclFixture } from '@/fixtures/hcl';
import { chartFiles, checkoutOf, LIVENESS, overlayFiles, withRenderers, workloadText } from '@/fixtures/placement';
import { loadConfig } from '../../config/config';
import { fixFiles } from './fix-files';

const config = await loadConfig(undefined, { XDG_CONFIG_HOME: '/nonexistent' });
const ONE_FAILURE = `${LIVENESS}\n  failureThreshold: 1`;

function folder(files) {
  const checkout = checkoutOf(files);
  const fix = (rules, { ensure = false, write = true, exclude = [] } = {}) =>
    fixFiles({ paths: [checkout.root], namespaces: [], exclude, write }, { ensure, rules }, config);
  return { ...checkout, fix };
}

describe('fix --rule', () => {
  it('applies only the named rule, and not where that is silenced or excluded', async () => {
    const web = workloadText('web', `${ONE_FAILURE}\n  initialDelaySeconds: 120`);
    const silenced = web.replace('name: web', '$&\n  annotations: {probedeck.io/silence.one-failure-kills: meant}');
    const { fix, changed } = folder({ 'a.yaml': web, 'b.yaml': silenced, 'old/c.yaml': web });
    expect(await fix(['one-failure-kills'], { exclude: ['**/old'] })).toMatchObject({
      fixed: [{ probes: 1, added: 0 }],
    });
    expect(changed()).toEqual({ 'a.yaml': web.replace('failureThreshold: 1', 'failureThreshold: 3') });
  });

  it('says where a named rule has no fix', async () => {
    const { skipped } = await folder({ 'a.yaml': workloadText('web', '') }).fix(['no-probes']);
    expect(skipped).toMatchObject([{ reason: expect.stringContaining('no safe fix for no-probes') }]);
  });

  it('leaves nothing for a second run', async () => {
    const number = (max) => fc.option(fc.integer({ min: 1, max }), { nil: undefined });
    const probe = fc.record({
      tcpSocket: fc.constant({ port: 80 }),
      initialDelaySeconds: number(200),
      periodSeconds: number(12),
      timeoutSeconds: number(12),
      failureThreshold: number(4),
    });
    const probes = fc.record(
      { livenessProbe: probe, readinessProbe: probe, startupProbe: probe },
      { requiredKeys: [] },
    );
    const property = fc.asyncProperty(probes, async (all) => {
      const lines = Object.entries(all).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
      const { fix } = folder({ 'a.yaml': workloadText('web', lines.join('\n')) });
      expect((await fix(['all'], { ensure: true })).problems).toEqual([]);
      expect((await fix(['all'], { ensure: true })).fixed).toEqual([]);
    });
    await fc.assert(property, { seed: 17, numRuns: 40 });
  });

  it('fixes Waypoint, and a workload and a health check in one Terraform file', async () => {
    const terraform = hclFixture('main.tf')
      .replace('var.period', '10')
      .replace('liveness_probe {', '$&\n failure_threshold = 1');
    const { fix } = folder({
      'main.tf': terraform + checkResource('timeout_sec = 9\n  http_health_check {}') + groupResource(healing(0)),
      'waypoint.hcl': hclFixture('waypoint.hcl').replace('initial_delay = 20', 'failure_threshold = 1'),
    });
    const { fixed, problems } = await fix(['all'], { write: false });
    expect([problems, fixed.map(({ diff }) => diff.text)]).toEqual([
      [],
      [
        expect.stringMatching(
          /\+ failure_threshold = 3[^]*\+ +check_interval_sec += 10[^]*\+ +initial_delay_sec = 300/,
        ),
        expect.stringMatching(/\+ +failure_threshold = \d/),
      ],
    ]);
  });

  it('fixes a base once for all its overlays', async (context) => {
    await withRenderers(context);
    const { fix, changed } = folder({ ...overlayFiles(), 'base/web.yaml': workloadText('web', ONE_FAILURE) });
    await fix(['one-failure-kills']);
    expect(changed()).toEqual({ 'base/web.yaml': workloadText('web', `${LIVENESS}\n  failureThreshold: 3`) });
  });

  it('leaves a base alone that an excluded overlay uses', async (context) => {
    await withRenderers(context);
    const { fix, changed } = folder({ ...overlayFiles(), 'base/web.yaml': workloadText('web', ONE_FAILURE) });
    await fix(['one-failure-kills'], { exclude: ['dev'] });
    expect(Object.keys(changed())).toEqual(['prod/kustomization.yaml']);
  });

  it('makes the fix that a chart has a key for, and offers a patch for the one that it has none for', async (context) => {
    await withRenderers(context);
    const { fix, changed } = folder(chartFiles(`${LIVENESS}\n  failureThreshold: {{ .Values.tries }}`, 'tries: 1\n'));
    expect(await fix(['one-failure-kills'], { ensure: true })).toMatchObject({
      problems: [expect.stringContaining('startupProbe')],
      patches: [{ text: expect.stringContaining('startupProbe') }],
    });
    expect(changed()).toEqual({ 'chart/values.yaml': 'tries: 3\n' });
  });
});
