import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { load } from 'js-yaml';
import { HOOK_PATH, startReceiver } from '../../fixtures/webhook';
import { HTTP_PROBE } from '../support/manifests';
import { Probedeck } from '../support/probedeck';
import { hasPrometheus } from '../support/prometheus';
import { RAISE_TIMEOUT, single, useNamespace } from './fixtures';
import { lab } from './shared-lab';

const RULES = 'deploy/alerts.yaml';
const [TOKEN, METRICS_TOKEN, HEADER, VARIABLE] = ['main-4f9a', 'scrape-77c1', 'header-b20e', 'variable-91d3'];
const httpGet = { ...HTTP_PROBE.httpGet, httpHeaders: [{ name: 'X-Key', value: HEADER }] };
const env = { CRASH_AFTER_MS: '100', START_MS: '60000', DB_PASSWORD: VARIABLE };
const namespace = useNamespace('alerts', [
  single('orders', { env, livenessProbe: { httpGet, initialDelaySeconds: 30 } }),
]);
const receiver = await startReceiver();
const probedeck = new Probedeck();

beforeAll(() =>
  probedeck.launch(['--kubeconfig', lab.kubeconfig(), '-n', namespace.name, '--log-format', 'json'], {
    config: { webhook: { namespaces: [namespace.name] } },
    env: { PROBEDECK_TOKEN: TOKEN, PROBEDECK_METRICS_TOKEN: METRICS_TOKEN, PROBEDECK_WEBHOOK_URL: receiver.url.href },
  }),
);
afterAll(() => Promise.all([probedeck.stop(), receiver.stop()]));

const get = (path, token) =>
  fetch(`${probedeck.origin}${path}`, { headers: token ? { Authorization: `Bearer ${token}` } : {} });
const scrape = async () => (await get('/metrics', METRICS_TOKEN)).text();
const promtool = (args, input?) => execFileSync('promtool', args, { input, encoding: 'utf8' });

describe('/metrics', () => {
  it('takes its own token alone, which opens nothing else', async () => {
    const asked = [get('/metrics'), get('/metrics', TOKEN), get('/api/status', METRICS_TOKEN), get('/', METRICS_TOKEN)];
    expect((await Promise.all(asked)).map(({ status }) => status)).toEqual([401, 401, 401, 401]);
    expect((await get('/metrics', METRICS_TOKEN)).headers.get('content-type')).toContain('text/plain; version=0.0.4');
  });

  it('serves from the start every series that an example rule selects', async () => {
    const served = (await scrape()).split('\n');
    const rules = load(readFileSync(RULES, 'utf8')).groups.flatMap((group) => group.rules);
    for (const { alert, expr } of rules) {
      const selectors = [...expr.matchAll(/(probedeck_\w+)(?:\{(\w+)=~?"(.*?)"\})?/g)];
      expect(selectors, alert).not.toEqual([]);
      for (const [, name, label, values] of selectors) {
        for (const wanted of label ? values.split('|').map((value) => `${label}="${value}"`) : ['context='])
          expect(served).toContainEqual(expect.stringMatching(new RegExp(`^${name}\\{.*${wanted}`)));
      }
    }
  });

  it.runIf(hasPrometheus())('passes promtool, as do the example rules', async () => {
    expect(promtool(['check', 'metrics'], await scrape())).toBe('');
    expect(promtool(['check', 'rules', RULES])).toContain('SUCCESS');
    expect(promtool(['test', 'rules', 'deploy/alerts.test.yaml'])).toContain('SUCCESS');
  });
});

it('a real loop and a real change reach the webhook, the metrics and the log', async () => {
  receiver.answers.push(
    (response) => response.end('ok'),
    (response) => response.writeHead(404).end(),
  );
  const { id } = await probedeck.container(namespace.name, 'orders');
  await expect.poll(() => receiver.texts).toHaveLength(1);
  expect(receiver.texts[0]).toMatch(/^\*Restart loop\* in `alerts\/orders\/app` on `lab`: App exit/);
  expect(receiver.texts[0]).toContain(`<${probedeck.origin}/containers/${id}?context=lab|`);
  await expect.poll(scrape).toContain('troubled_containers{context="lab",cause="crash",trouble="restarting"} 1\n');

  const { body: change } = await probedeck.api('changes', { containerId: id, probes: RAISE_TIMEOUT, confirm: true });
  await expect.poll(scrape).toContain('webhook_deliveries_total{context="lab",result="dropped"} 1\n');
  expect(receiver.texts.slice(1)).toEqual([
    expect.stringMatching(/^\*Change not cured\*: `Deployment alerts\/orders`, made by `admin`/),
  ]);
  const metrics = await scrape();
  expect(metrics).toContain('probedeck_changes{context="lab",state="not-cured"} 1\n');
  expect(metrics).toContain('probedeck_cache_records{context="lab",kind="Deployment.apps"} 1\n');
  expect(metrics).not.toMatch(/alerts|orders|admin/);

  await expect.poll(() => probedeck.output).toMatch(/returned HTTP 404.*\n/);
  const lines = probedeck.output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(lines.filter((line) => line.change === change.id)).toContainEqual(
    expect.objectContaining({
      level: 'info',
      context: 'lab',
      actor: 'admin',
      target: 'Deployment/orders',
      outcome: 'not-cured',
    }),
  );
  for (const secret of [TOKEN, METRICS_TOKEN, HEADER, VARIABLE, HOOK_PATH, 'is not set'])
    expect([probedeck.output, metrics, ...receiver.texts].join()).not.toContain(secret);
});
