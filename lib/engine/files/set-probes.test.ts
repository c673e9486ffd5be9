import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { deploymentText } from '@/fixtures/files';
import { hclFixture } from '@/fixtures/hcl';
import { chartFiles, checkoutOf, LIVENESS, overlayFiles, withRenderers, workloadText } from '@/fixtures/placement';
import { setProbes } from './set-probes';

const WEB = deploymentText('web');
const TIMEOUT = 'liveness.timeoutSeconds=9';

async function set(files, line, { path = '.', allowSideEffects = false, ...selection } = {}) {
  const { root, changed } = checkoutOf(files);
  const [workload, ...assignments] = line.split(' ');
  const options = { paths: [join(root, path)], namespaces: [], write: true, allowSideEffects };
  const report = await setProbes(options, { workload, assignments, ...selection }, { operators: [] });
  return { ...report, changed: changed() };
}

describe('set', () => {
  it.each([
    [`deploy/web ${TIMEOUT}`, '010 #', '9 #'],
    ['Deployments.apps/web livenessProbe.timeoutSeconds=null', '          timeoutSeconds: 010 # Octal.\n', ''],
    [
      'deploy/web liveness.httpGet.path=123',
      'tcpSocket:\n            port: 8080',
      'httpGet:\n            port: 8080\n            path: "123"',
    ],
    ['deploy/web liveness.tcpSocket.port=http', '8080', 'http'],
    ['deploy/web liveness=null', /^ +livenessProbe:[^]*Octal.\n/m, ''],
    [
      'deploy/web startup.exec.command=[a,b]',
      '        env:',
      '        startupProbe:\n          exec:\n            command:\n            - a\n            - b\n$&',
    ],
  ])('%s', async (line, before, after) => {
    expect((await set({ 'a.yaml': WEB }, line)).changed).toEqual({ 'a.yaml': WEB.replace(before, after) });
  });

  it.each([
    ['liveness.timeout=9', 'there is no field timeout. A probe has initialDelaySeconds'],
    ['liveness.timeoutSeconds=9s', 'expected number'],
    ['liveness.timeoutSeconds=', 'set it to null'],
    ['health.timeoutSeconds=9', 'it must begin with startup, liveness or readiness'],
    ['liveness.__proto__.a=9', 'there is no field'],
    ['liveness', 'as in liveness.timeoutSeconds=9'],
  ])('refuses %s', async (assignment, message) => {
    await expect(set({ 'a.yaml': WEB }, `deploy/web ${assignment}`)).rejects.toThrow(message);
  });

  it.each([
    [`deploy/api ${TIMEOUT}`, {}, 'There is no deploy/api in these files. They have Deployment/web.'],
    [`deploy/web ${TIMEOUT}`, { container: 'x' }, 'has no container x. It has app.'],
    ['deploy/web liveness.successThreshold=2', {}, 'The liveness probe is not valid'],
    ['deploy/web readiness.timeoutSeconds=2', {}, 'The readiness probe is not valid'],
  ])('changes nothing for %s %j', async (line, selection, message) => {
    const { problems, changed } = await set({ 'a.yaml': WEB }, line, selection);
    expect([problems, changed]).toEqual([[expect.stringContaining(message)], {}]);
  });

  it('edits Terraform and Waypoint files, within their limits', async () => {
    const files = { 'main.tf': hclFixture('main.tf'), 'waypoint.hcl': hclFixture('waypoint.hcl') };
    expect((await set(files, `deploy/orders ${TIMEOUT}`)).changed['main.tf']).toMatch(/timeout_seconds += 9/);
    const basket = (assignment) => set(files, `deploy/basket ${assignment}`, { container: 'basket' });
    expect((await basket(TIMEOUT)).changed['waypoint.hcl']).toMatch(/timeout += 9/);
    expect((await basket('liveness.periodSeconds=9')).problems).toEqual([expect.stringContaining('Waypoint')]);
  });

  it('changes none of several copies where one cannot be changed', async () => {
    const files = { 'a.yaml': WEB, 'b.yaml': deploymentText('web, uid: x') };
    expect(await set(files, `deploy/web ${TIMEOUT}`, { all: true })).toMatchObject({
      fixed: [],
      problems: [expect.any(String)],
    });
  });

  it('asks which overlay, and takes its name or all of them', async (context) => {
    await withRenderers(context);
    const changedBy = async (selection) =>
      Object.keys((await set(overlayFiles('namePrefix: prod-\n'), `deploy/web ${TIMEOUT}`, selection)).changed);
    expect((await set(overlayFiles(), `deploy/web ${TIMEOUT}`)).problems[0]).toMatch(/in dev .* and prod .*--in/);
    expect(await changedBy({ in: 'prod' })).toEqual(['prod/kustomization.yaml']);
    expect(await changedBy({ all: true })).toEqual(['base/web.yaml']);
  });

  it("takes a chart's folder for its defaults, and a values file for its environment", async (context) => {
    await withRenderers(context);
    const lines = `${LIVENESS}\n  timeoutSeconds: {{ .Values.probeTimeout }}`;
    const files = { ...chartFiles(lines, 'probeTimeout: 2\n'), 'chart/values-prod.yaml': 'a: 1\n' };
    const inFolder = await set(files, `deploy/web ${TIMEOUT}`, { path: 'chart' });
    expect([inFolder.changed, inFolder.notes]).toEqual([
      { 'chart/values.yaml': 'probeTimeout: 9\n' },
      [expect.stringContaining('applies to chart/values-prod.yaml too')],
    ]);
    expect((await set(files, `deploy/web ${TIMEOUT}`, { path: 'chart/values-prod.yaml' })).changed).toEqual({
      'chart/values-prod.yaml': 'a: 1\nprobeTimeout: 9\n',
    });
  });

  it.for([
    ['{{ .Release.Name }}', 'admin-web', ['admin.yaml']],
    ['{{ .Release.Name }}', 'billing-web', []],
    ['web', 'billing-web', []],
    ['{{ .Release.Name }}-web', 'admin-web', ['admin.yaml']],
    ['{{ .Release.Name }}-web', 'shop-eu-web', ['web/values.yaml']],
  ])('with a chart that makes %s, takes %s for %j', async ([made, name, edited], context) => {
    await withRenderers(context);
    const files = {
      ...chartFiles('', 'probeTimeout: 2\n', 'web'),
      'web/templates/web.yaml': workloadText(made, `${LIVENESS}\n  timeoutSeconds: {{ .Values.probeTimeout }}`),
      'admin.yaml': workloadText('admin-web', LIVENESS),
    };
    const { changed, problems } = await set(files, `deploy/${name} ${TIMEOUT}`, { all: true });
    expect(Object.keys(changed)).toEqual(edited);
    expect(problems).toEqual(edited.length > 0 ? [] : [expect.stringContaining('Similar names: Deployment/web.')]);
  });

  it.for([
    ['prod', ['chart/values-prod.yaml', 'o/prod/kustomization.yaml']],
    ['./o/prod/', ['o/prod/kustomization.yaml']],
    ['values-preprod.yaml', ['chart/values-preprod.yaml']],
    ['o/pro', []],
    ['', []],
  ])('takes --in "%s" for whole segments, or the environment of a values file', async ([part, edited], context) => {
    await withRenderers(context);
    const { 'base/kustomization.yaml': kustomization, 'base/web.yaml': web } = overlayFiles();
    const files = {
      ...chartFiles(`${LIVENESS}\n  timeoutSeconds: {{ .Values.probeTimeout }}`, 'probeTimeout: 2\n'),
      'chart/values-prod.yaml': 'a: 1\n',
      'chart/values-preprod.yaml': 'a: 2\n',
      'base/kustomization.yaml': kustomization,
      'base/web.yaml': web,
      ...Object.fromEntries(
        ['prod', 'preprod', 'prod-canary'].map((name) => [`o/${name}/kustomization.yaml`, 'resources: [../../base]\n']),
      ),
    };
    expect(Object.keys((await set(files, `deploy/web ${TIMEOUT}`, { in: part, all: true })).changed)).toEqual(edited);
  });

  it('makes an edit with side effects only when told to', async (context) => {
    await withRenderers(context);
    const lines = `${LIVENESS}\n  timeoutSeconds: {{ .Values.probeTimeout }}`;
    const files = { ...chartFiles(lines, 'probeTimeout: 2\n'), 'chart/templates/api.yaml': workloadText('api', lines) };
    const refused = await set(files, `deploy/web ${TIMEOUT}`);
    expect([refused.changed, refused.problems, refused.patches.length]).toEqual([
      {},
      [expect.stringMatching(/Deployment api.*--allow-side-effects/)],
      1,
    ]);
    expect((await set(files, `deploy/web ${TIMEOUT}`, { allowSideEffects: true })).changed).toEqual({
      'chart/values.yaml': 'probeTimeout: 9\n',
    });
  });
});
