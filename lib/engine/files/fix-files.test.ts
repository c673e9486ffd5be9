import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { load } from 'js-yaml';
import { deploymentText } from '@/fixtures/files';
import { hclFixture } from '@/fixtures/hcl';
import { tempTree } from '../../../scripts/temp-tree';
import { DEFAULT_POLICY } from '../../audit/ensure';
import { fixFiles } from './fix-files';

const WEB = deploymentText('web');
const STARTUP = `        startupProbe:
          tcpSocket:
            port: 8080
          timeoutSeconds: 8
          periodSeconds: 10
          failureThreshold: 30
`;
const FIXED = WEB.replace('        env:', `${STARTUP}$&`);

function folder(files) {
  const root = tempTree(files);
  const config = { operators: [], ensure: DEFAULT_POLICY, audit: { rules: {} } };
  return {
    fix: (write) => fixFiles({ paths: [root], namespaces: [], write }, { ensure: true, rules: [] }, config),
    text: (name) => readFileSync(join(root, name), 'utf8'),
  };
}

describe('fixFiles', () => {
  it('fixes every copy and no patch, past a broken file, and has nothing to do a second time', async () => {
    const patch = WEB.replace('        image: app:1\n', '');
    const { fix, text } = folder({
      'prod/a.yaml': WEB,
      'staging/a.yaml': WEB,
      'patch.yaml': patch,
      'bad.yaml': 'kind: Pod\nspec: [',
    });
    expect(await fix(true)).toMatchObject({ fixed: [{ probes: 1 }, { probes: 1 }], problems: [expect.any(String)] });
    expect(['prod/a.yaml', 'staging/a.yaml', 'patch.yaml'].map(text)).toEqual([FIXED, FIXED, patch]);
    expect((await fix(true)).fixed).toEqual([]);
  });

  it('skips a container with no image, and refuses a dump', async () => {
    const { fix } = folder({ 'a.yaml': WEB.replace('image: app:1', ''), 'b.yaml': deploymentText('api, uid: x') });
    expect(await fix(true)).toMatchObject({
      fixed: [],
      skipped: [{ subject: expect.stringMatching(/^Deployment\/web\/app at .*a.yaml:10$/) }],
      problems: [expect.stringContaining('dump')],
    });
  });

  it('fixes the containers that it can where an anchor holds one up', async () => {
    const more =
      '      - {<<: *app, name: b, livenessProbe: null}\n      - {name: c, image: c, livenessProbe: {grpc: {port: 1}}}\n';
    const { fix, text } = folder({ 'a.yaml': WEB.replace('- name: app', '- &app\n        name: app') + more });
    expect(await fix(true)).toMatchObject({
      fixed: [{ probes: 1 }],
      problems: [expect.stringContaining('line 20 uses')],
    });
    expect(text('a.yaml')).toContain('{port: 1}}, startupProbe: {grpc: {port: 1}, ');
  });

  it('names the size limit, and not the layout, where the probes would take a file past it', async () => {
    const two = hclFixture('main.tf') + hclFixture('main.tf').replaceAll('orders', 'other');
    const large = `${two.replaceAll('var.period', '10')}#`.padEnd(2_000_000 - 300, 'x');
    const { fix, text } = folder({ 'a.tf': large });
    expect(await fix(true)).toMatchObject({
      fixed: [],
      problems: [expect.stringMatching(/a.tf was not changed. With this edit, it is longer than the 2,000,000 char/)],
    });
    expect(text('a.tf') === large).toBe(true);
  });

  it("writes a probe's secret, and keeps it, env values and escapes out of a diff", async () => {
    const object = load(WEB);
    const [container] = object.spec.template.spec.containers;
    container.livenessProbe = {
      httpGet: { port: 80, httpHeaders: [{ name: 'Authorization', value: 'Basic c2VzYW1l' }] },
    };
    container.env.push({ name: 'PLAIN', value: 'kept "to" itself' });
    container.args = ['\x9b2J\u202e'];
    const secret = { kind: 'Secret', stringData: { a: 'swordfish' } };
    const { fix, text } = folder({ 'a.json': JSON.stringify({ kind: 'List', items: [object, secret] }) });
    const [{ diff }] = (await fix(false)).fixed;
    expect(diff).toEqual({
      text: expect.stringContaining('startupProbe'),
      whyNotApplicable: expect.stringContaining('masked'),
    });
    expect(diff.text).not.toMatch(/hunter2|c2VzYW1l|itself|swordfish|\x9b|\u202e/);
    await fix(true);
    expect(text('a.json').match(/Basic c2VzYW1l/g)).toHaveLength(2);
  });
});

describe("a Service's port", () => {
  const APP = WEB.replace('  template:\n', '$&    metadata: {labels: {app: web}}\n');
  const OTHER = deploymentText('other');
  const service = (port, name = 'web') =>
    `{apiVersion: v1, kind: Service, metadata: {name: ${name}}, spec: {selector: {app: web}, ports: [{port: ${port}}]}}\n`;
  const both = (port) => `${APP}---\n${service(port)}`;

  it.each([
    ['its own environment', { 'prod/a.yaml': APP, 'prod/s.yaml': service(81), 'staging/a.yaml': APP }, [81, null]],
    ['each of two', { 'prod/a.yaml': both(81), 'staging/a.yaml': `${APP}---\n${service(82, 'www')}` }, [81, 82]],
    [
      'nothing outside a folder with workloads',
      { 'prod/s.yaml': `${OTHER}---\n${service(81)}`, 'dev/a.yaml': APP },
      [null],
    ],
    [
      'the folder beside it',
      { 'prod/apps/a.yaml': APP, 'prod/net/s.yaml': service(81), 'dev/apps/a.yaml': APP },
      [81, null],
    ],
    [
      'the folder of its name',
      { 'apps/prod/a.yaml': APP, 'apps/dev/a.yaml': APP, 'net/prod/s.yaml': service(81) },
      [81, null],
    ],
    ['its own file', { 'prod.yaml': both(81), 'staging.yaml': both(82), 'dev.yaml': APP }, [81, 82, null]],
    ['all that share it', { 'prod/a.yaml': APP, 'dev/a.yaml': both(82), 'common/s.yaml': service(81) }, [81, 82]],
    ['a workload in a folder of workloads', { 'apps/a.yaml': APP, 'services/s.yaml': service(81) }, [81]],
  ])('goes to %s', async (_, files, ports) => {
    const { fix, text } = folder(files);
    await fix(true);
    const portIn = (name) => Number(/readinessProbe:\s+tcpSocket:\s+port: (\d+)/.exec(text(name))?.[1]) || null;
    expect(
      Object.keys(files)
        .filter((name) => files[name].startsWith(APP))
        .map(portIn),
    ).toEqual(ports);
  });
});
