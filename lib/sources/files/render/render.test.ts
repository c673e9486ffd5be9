import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { FETCHING, toolFor } from '@/e2e/exports/tools';
import { openSource } from '@/fixtures/files';
import { chartFiles, checkoutOf, LIVENESS, overlayFiles, withRenderers, workloadText } from '@/fixtures/placement';
import { application, flux, LAYERED, probePatch, rendered } from '@/fixtures/render';
import { openFiles } from '../files-source';

beforeEach(withRenderers, FETCHING.timeout);

const CHART = chartFiles(LAYERED, 'probe: {timeoutSeconds: 2}\n');

describe('a chart', () => {
  it.for(['helm 3', 'helm 4'] as const)(
    'is rendered by %s for each file of values',
    FETCHING,
    async (tool, context) => {
      vi.stubEnv('PATH', join(await toolFor(context, tool), '..'));
      const files = {
        ...CHART,
        'chart/values-prod.yaml': 'probe: {timeoutSeconds: 9}',
        'chart/ci/a-values.yaml': LIVENESS,
      };
      expect(await rendered(files)).toEqual({ timeouts: { chart: 2, 'chart/values-prod.yaml': 9 }, problems: [] });
    },
  );

  it('takes --values in order, in place of its own files', async () => {
    const files = {
      ...CHART,
      'chart/values-prod.yaml': '',
      'a.yaml': 'probe: {timeoutSeconds: 3}',
      '-b,c.yaml': 'probe: {timeoutSeconds: 4}',
    };
    expect(await rendered(files, { values: ['a.yaml', '-b,c.yaml'] })).toEqual({
      timeouts: { chart: 4 },
      problems: [],
    });
    await expect(rendered(overlayFiles(), { values: ['base/web.yaml'] })).rejects.toThrow('applies to Helm charts');
    await expect(rendered(CHART, { values: ['gone.yaml'] })).rejects.toThrow('there is no such file');
  });

  it('that needs values says so, unless an environment has them', async () => {
    const files = chartFiles(`${LIVENESS}\n  timeoutSeconds: {{ required "Set a timeout" .Values.timeout }}`, '');
    expect((await rendered(files)).problems).toEqual([
      'Cannot render chart (chart/templates/web.yaml:16): it rejects its values ("Set a timeout"), so give its values with --values.',
    ]);
    const prod = { 'chart/values/prod.yaml': 'timeout: 5' };
    expect(await rendered({ ...files, ...prod })).toEqual({ timeouts: { 'chart/values/prod.yaml': 5 }, problems: [] });
  });

  it('is rendered once with its local dependencies, which are not rendered by themselves', async () => {
    const files = {
      ...CHART,
      'common/Chart.yaml': '{apiVersion: v2, name: common, version: 1.0.0, type: library}',
      'all/Chart.yaml': `{apiVersion: v2, name: all, version: 1.0.0, dependencies: [
        {name: chart, alias: shop, version: 1.0.0, repository: "file://../chart"}]}`,
      'all/values.yaml': 'shop:\n  probe:\n    timeoutSeconds: 7',
    };
    expect(await rendered(files, { lines: true })).toEqual({ timeouts: { all: '7 all/values.yaml:3' }, problems: [] });
  });

  it('with a missing dependency is one line for all its environments', async () => {
    const dependencies = 'dependencies: [{name: db, version: 1.0.0}]';
    const files = { ...CHART, 'chart/Chart.yaml': CHART['chart/Chart.yaml'] + dependencies, 'chart/values-a.yaml': '' };
    expect((await rendered(files)).problems).toEqual([
      expect.stringContaining('on db, so run "helm dependency build chart"'),
    ]);
  });

  it("at a repository's root leaves the other manifests to be read", async () => {
    const files = {
      ...chartFiles(LAYERED, 'probe: {timeoutSeconds: 2}', '.'),
      'k8s/a.yaml': workloadText('a', LIVENESS),
    };
    const named = { ...files, './Chart.yaml': '{apiVersion: v2, name: top, version: 1.0.0}' };
    expect((await rendered(named)).timeouts).toEqual({ '.': 2, 'k8s/a.yaml': 1 });
  });

  it('is rendered for one of its files, and with CRLF and a byte order mark', async () => {
    const files = { ...CHART, 'chart/values-prod.yaml': '\ufeffprobe:\r\n  timeoutSeconds: 9\r\n' };
    expect((await rendered(files, { paths: ['chart/values-prod.yaml'] })).timeouts['chart/values-prod.yaml']).toBe(9);
  });
});

describe('overlays', () => {
  const files = { ...overlayFiles('patches: [{path: slow.yaml}]'), 'prod/slow.yaml': probePatch('timeoutSeconds: 9') };

  it.each([
    [{}, { dev: 2, prod: 9 }],
    [{ paths: ['prod'] }, { prod: 9 }],
    [{ paths: ['prod/slow.yaml'] }, { prod: 9 }],
    [{ paths: ['base'] }, { base: 2 }],
    [{ paths: ['base/web.yaml'] }, { 'web.yaml': 2 }],
    [{ exclude: ['dev'] }, { prod: 9 }],
  ])('with %j give %j', async (options, timeouts) => {
    expect(await rendered(files, options)).toEqual({ timeouts, problems: [] });
  });

  it.each([
    ['beside it', { 'canary/kustomization.yaml': 'resources: [../prod]' }, { canary: 9 }],
    ['further down', { 'canary/eu/kustomization.yaml': 'resources: [../../prod]' }, { 'canary/eu': 9 }],
    [
      'that Argo CD deploys',
      { 'canary/kustomization.yaml': 'resources: [../prod]', 'a.yaml': application('a', 'source: {path: canary}') },
      { 'a.yaml > a': 9 },
    ],
  ])('are rendered though included by one %s', async (_, more, timeouts) => {
    expect(await rendered({ ...files, ...more })).toEqual({ timeouts: { dev: 2, prod: 9, ...timeouts }, problems: [] });
  });

  it('are told from a base by what they include, or by their name', async () => {
    const layers = {
      'prod/kustomization.yaml': 'resources: [web.yaml]',
      'prod/web.yaml': workloadText('web', LIVENESS),
      'web-base/kustomization.yaml': 'resources: [../prod]',
      'blue/kustomization.yaml': 'resources: [../web-base]',
      'green/kustomization.yaml': 'resources: [../blue]',
    };
    expect((await rendered(layers)).timeouts).toEqual({ prod: 1, blue: 1, green: 1 });
  });

  it('use a component, which is nothing by itself', async () => {
    const component = 'apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\npatches: [{path: slow.yaml}]';
    const parts = ['used', 'unused'].flatMap((name) => [
      [`${name}/kustomization.yaml`, component],
      [`${name}/slow.yaml`, probePatch('timeoutSeconds: 9')],
    ]);
    expect(
      await rendered({ ...overlayFiles('components: [../used]'), ...Object.fromEntries(parts) }, { lines: true }),
    ).toEqual({
      timeouts: { dev: '2 base/web.yaml:16', prod: '9 used/slow.yaml:10' },
      problems: [],
    });
  });

  it.each([
    ['patches: [{path: gone.yaml}]', '(prod/kustomization.yaml:3): there is no file prod/gone.yaml'],
    ['patchs: []', 'unknown field "patchs"'],
    ['bases: [.]', 'it includes itself'],
    ['namePrefix: [', 'prod/kustomization.yaml:3'],
  ])('say what is wrong with %s', async (text, reason) => {
    expect((await rendered(overlayFiles(text))).problems).toEqual([expect.stringContaining(reason)]);
  });

  it('point to the line of a broken base, once', async () => {
    const { problems } = await rendered({ ...overlayFiles(), 'base/web.yaml': 'kind: Deployment\nspec: a: b' });
    expect(problems).toEqual([expect.stringContaining('Cannot render dev and prod (base/web.yaml:2)')]);
  });

  it('leave out a patch that none of them lists', async () => {
    const unlisted = { ...overlayFiles('namePrefix: a-'), 'prod/old.yaml': probePatch('timeoutSeconds: 9') };
    expect(await rendered(unlisted, { exclude: ['dev'] })).toEqual({ timeouts: { prod: 2 }, problems: [] });
  });

  it('do not hide each other in a cycle', async () => {
    const cycle = { 'a/kustomization.yaml': 'resources: [../b]', 'b/kustomization.yaml': 'resources: [../a]' };
    expect((await rendered(cycle)).problems).toHaveLength(2);
  });

  it('are rendered by kubectl where there is no kustomize', async (context) => {
    vi.stubEnv('PATH', join(await toolFor(context, 'kubectl'), '..'));
    expect((await rendered(files)).timeouts).toEqual({ dev: 2, prod: 9 });
  });

  it('get one line for each missing program', async () => {
    vi.stubEnv('PATH', '/nonexistent');
    expect((await rendered({ ...files, ...CHART, 'chart/values-a.yaml': '' })).problems).toEqual([
      'Cannot render chart and chart/values-a.yaml (chart/Chart.yaml): helm is not on PATH, so install Helm.',
      expect.stringMatching(/^Cannot render dev and prod .*neither kustomize nor kubectl/),
    ]);
  });

  it('are rendered again when a file that they read changes', async () => {
    const { root } = checkoutOf(files);
    const { records } = await openSource(join(root, 'dev'));
    const timeouts = () =>
      [...records.values()].map(({ template }) => template.containers[0].probes.liveness.timeoutSeconds);
    const uids = [...records.keys()];
    writeFileSync(join(root, 'base/web.yaml'), workloadText('web', `${LIVENESS}\n  timeoutSeconds: 6`));
    await expect.poll(timeouts, { timeout: 30_000 }).toEqual([6]);
    expect([...records.keys()]).toEqual(uids);
  });
});

describe('an Argo CD Application', () => {
  const files = { ...CHART, 'envs/prod.yaml': 'probe: {timeoutSeconds: 3}' };

  it.each([
    ['valueFiles: [../envs/prod.yaml]', '3 envs/prod.yaml:1'],
    ['valueFiles: [/envs/prod.yaml, gone.yaml], ignoreMissingValueFiles: true', '3 envs/prod.yaml:1'],
    ['valueFiles: [/envs/prod.yaml], values: "probe: {timeoutSeconds: 4}"', '4 app.yaml:5'],
    ['values: "probe: {timeoutSeconds: 4}", valuesObject: {probe: {timeoutSeconds: 5}}', '5 app.yaml:5'],
    [
      'valuesObject: {probe: {timeoutSeconds: 5}},\n    parameters: [{name: probe.timeoutSeconds, value: "6"}]',
      '6 app.yaml:6',
    ],
  ])('with %s gives %s', async (helm, timeout) => {
    const app = application('web', `source: {path: chart, helm: {${helm}}}`);
    expect(await rendered({ ...files, 'app.yaml': app }, { lines: true })).toEqual({
      timeouts: { 'app.yaml > web': timeout },
      problems: [],
    });
  });

  it('takes values from another source, and may itself be rendered', async () => {
    const sources = 'sources: [{ref: v}, {path: chart, helm: {valueFiles: [$v/envs/prod.yaml]}}]';
    const apps = {
      'apps/Chart.yaml': '{apiVersion: v2, name: apps, version: 1.0.0}',
      'apps/templates/web.yaml': application('web', sources),
      'apps/templates/apps.yaml': application('apps', 'source: {path: apps}'),
    };
    expect(await rendered({ ...files, ...apps })).toEqual({ timeouts: { 'apps > web': 3 }, problems: [] });
  });

  it.each([
    ['source: {chart: web}', 'its chart web is remote'],
    ['source: {path: gone}', 'its source is not in this checkout'],
    ['source: {path: chart, repoURL: "https://example.invalid/other.git"}', 'its source is not in this checkout'],
    ['source: {path: chart, plugin: {name: a}}', 'it uses a plugin'],
  ])('with %s is not rendered, and can be excluded', async (source, reason) => {
    const all = {
      ...files,
      'app.yaml': application('web', source),
      '.git/config': '[remote "origin"]\nurl = git@example.invalid:a/ours.git',
    };
    expect((await rendered(all)).problems).toEqual([
      expect.stringContaining(`Application web (app.yaml:1): ${reason}`),
    ]);
    expect((await rendered(all, { exclude: ['app.yaml'] })).problems).toEqual([]);
  });

  it('of another repository is not rendered in a linked work tree, a submodule or its parent', async () => {
    const apps = ['ours', 'other'].map((name) => [
      `${name}.yaml`,
      application(name, `source: {path: chart, repoURL: "https://example.invalid/${name}.git"}`),
    ]);
    const { root, run } = checkoutOf(
      Object.fromEntries(
        Object.entries({ ...CHART, ...Object.fromEntries(apps) }).map(([name, text]) => [`main/${name}`, text]),
      ),
    );
    vi.stubEnv('GIT_CONFIG_GLOBAL', join(root, 'none'));
    const settings = ['user.name=a', 'user.email=a@example.invalid', 'protocol.file.allow=always'];
    const git = (...args: string[]) => run('git', '-C', 'main', ...settings.flatMap((each) => ['-c', each]), ...args);
    git('init', '-q');
    git('add', '.');
    git('commit', '-qm', 'Start');
    git('worktree', 'add', '-q', '../linked');
    git('submodule', '-q', 'add', join(root, 'main'), 'part');
    git('remote', 'add', 'origin', 'https://example.invalid/ours.git');
    git('config', 'submodule.part.url', 'https://example.invalid/other.git');
    git('-C', 'part', 'remote', 'set-url', 'origin', 'https://example.invalid/ours.git');
    for (const path of ['linked', 'main/part', 'main/other.yaml'])
      expect((await rendered(root, { paths: [path] })).problems).toEqual([
        expect.stringMatching(/Application other .* not in this checkout/),
      ]);
  });

  it('in an ApplicationSet is not passed over in silence', async () => {
    const set = application('web', 'template: {spec: {source: {chart: web}}}').replace('Application', 'ApplicationSet');
    expect((await rendered({ ...files, 'set.yaml': set })).problems).toEqual([
      expect.stringContaining('ApplicationSet web'),
    ]);
  });
});

describe('Flux', () => {
  const SOURCE = 'sourceRef: {kind: GitRepository, name: flux-system}';
  const release = (rest = '') => flux('HelmRelease', 'web', `chart: {spec: {chart: chart, ${SOURCE}}}\n  ${rest}`);

  it('renders a HelmRelease as each overlay patches it', async () => {
    const files = {
      ...CHART,
      'clusters/prod.yaml': flux('Kustomization', 'apps', `{path: ./prod, ${SOURCE}}`),
      ...overlayFiles('patches: [{path: values.yaml}]'),
      'base/web.yaml': release('values: {probe: {timeoutSeconds: 3}}'),
      'prod/values.yaml': flux('HelmRelease', 'web', 'values: {probe: {timeoutSeconds: 4}}'),
    };
    expect(await rendered(files, { lines: true })).toEqual({
      timeouts: { 'dev > web': '3 base/web.yaml:6', 'clusters/prod.yaml > apps > web': '4 prod/values.yaml:5' },
      problems: [],
    });
  });

  it('takes values from a generated ConfigMap, and says when one is not there', async () => {
    const files = { ...CHART, 'app/release.yaml': release('valuesFrom: [{kind: ConfigMap, name: web}]') };
    expect((await rendered(files)).problems).toEqual([expect.stringContaining('takes values from ConfigMap web')]);
    const generated = {
      'app/kustomization.yaml': `resources: [release.yaml]
configMapGenerator: [{name: web, files: [values.yaml=own.yaml], options: {disableNameSuffixHash: true}}]`,
      'app/own.yaml': 'probe: {timeoutSeconds: 8}',
    };
    expect((await rendered({ ...files, ...generated }, { lines: true })).timeouts).toEqual({
      'app > web': '8 app/own.yaml:1',
    });
  });

  it.each([
    ['targetPath: probe.timeoutSeconds', '', 'takes probe.timeoutSeconds from Secret web'],
    ['targetPath: probe.timeoutSeconds', 'image: a', 'takes probe.timeoutSeconds from Secret web'],
    ['targetPath: probe.timeoutSeconds', 'probe: {timeoutSeconds: 5}', '--values stands in for Secret web'],
    ['targetPath: db.password', '', null],
    ['optional: true', '', null],
    ['optional: false', '{}', 'takes values from Secret web'],
    ['optional: false', 'image: a', '--values stands in for Secret web'],
  ])('with a missing source that has %s, and the values "%s", says: %s', async (field, values, message) => {
    const { root } = checkoutOf({
      ...CHART,
      'plain.yaml': workloadText('plain', LIVENESS),
      'a.yaml': release(`valuesFrom: [{kind: Secret, name: web, ${field}}]`),
      'given.yaml': values,
    });
    const source = await openFiles([root], [], [], values ? [join(root, 'given.yaml')] : []);
    const messages = source.status().gaps.map((gap) => gap.message);
    expect(messages).toEqual(message ? [expect.stringContaining(message)] : []);
    expect(source.unread()).toHaveLength(message?.startsWith('takes') ? 1 : 0);
  });

  it('says that an optional source is encrypted', async () => {
    const files = {
      ...CHART,
      'a.yaml': release('valuesFrom: [{kind: Secret, name: web, optional: true}]'),
      'b.yaml': '{apiVersion: v1, kind: Secret, metadata: {name: web}, data: {values.yaml: ENC}, sops: {version: 3}}',
    };
    expect((await rendered(files)).problems).toEqual([expect.stringContaining('takes values from Secret web')]);
  });

  it("applies a HelmRelease's post-render patches", async () => {
    const patch = JSON.stringify(probePatch('timeoutSeconds: 9'));
    const files = { ...CHART, 'a.yaml': release(`postRenderers: [{kustomize: {patches: [{patch: ${patch}}]}}]`) };
    expect((await rendered(files, { lines: true })).timeouts).toEqual({ 'a.yaml > web': '9 a.yaml:6' });
  });

  it('substitutes variables in a folder with no kustomization', async () => {
    const files = {
      'app/web.yaml': workloadText('web', `${LIVENESS}\n  timeoutSeconds: \${TIMEOUT:=2}`),
      'a.yaml': flux('Kustomization', 'a', `{path: app, ${SOURCE}, postBuild: {substitute: {TIMEOUT: "7"}}}`),
      'b.yaml': flux('Kustomization', 'b', `{path: app, ${SOURCE}, postBuild: {}}`),
    };
    expect(await rendered(files)).toEqual({ timeouts: { 'a.yaml > a': 7, 'b.yaml > b': 2 }, problems: [] });
  });

  it('takes no default for a timeout that a source which is not here may set', async () => {
    const from = (name, reference) =>
      flux('Kustomization', name, `{path: app, ${SOURCE}, postBuild: {substituteFrom: [${reference}]}}`);
    const files = {
      'app/web.yaml': workloadText('web', `${LIVENESS}\n  timeoutSeconds: \${TIMEOUT:=2}`),
      'a.yaml': from('a', '{kind: Secret, name: settings}'),
      'b.yaml': from('b', '{kind: ConfigMap, name: settings, optional: true}'),
    };
    expect(await rendered(files)).toEqual({
      timeouts: { 'a.yaml > a': '${TIMEOUT:=2}', 'b.yaml > b': 2 },
      problems: [],
    });
  });

  it('renders once what a bootstrap deploys again', async () => {
    const files = {
      ...overlayFiles(),
      'cluster/apps.yaml': flux('Kustomization', 'apps', `{path: prod, ${SOURCE}}`),
      'cluster/system/kustomization.yaml': 'resources: [sync.yaml]',
      'cluster/system/sync.yaml': flux('Kustomization', 'sync', `{path: cluster, ${SOURCE}, postBuild: {}}`),
    };
    expect(await rendered(files)).toEqual({ timeouts: { dev: 2, 'cluster/system > sync > apps': 2 }, problems: [] });
  });
});

describe('the line to edit', () => {
  const operation =
    '- op: replace\n      path: /spec/template/spec/containers/0/livenessProbe/timeoutSeconds\n      value: 9';
  const WITH = `${LIVENESS}\n  {{- with .Values.probes.liveness }}\n  timeoutSeconds: {{ .timeoutSeconds }}\n  {{- end }}`;
  const WHOLE = 'livenessProbe:\n  {{- toYaml .Values.web.livenessProbe | nindent 12 }}';
  const both = ['api', 'web'].map(
    (name) => `${name}:\n  livenessProbe:\n    tcpSocket: {port: 80}\n    timeoutSeconds: 2\n`,
  );

  it.each([
    ['prod/kustomization.yaml:6', overlayFiles(`patches:\n- target: {name: web}\n  patch: |\n    ${operation}`)],
    [
      'base/web.yaml:16',
      { ...overlayFiles('patches: [{path: a.yaml}]'), 'prod/a.yaml': probePatch('periodSeconds: 9') },
    ],
    [
      'prod/a.yaml:10',
      { ...overlayFiles('namePrefix: p-\npatches: [{path: a.yaml}]'), 'prod/a.yaml': probePatch('timeoutSeconds: 9') },
    ],
    [
      'chart/templates/web.yaml:16',
      chartFiles(`${LIVENESS}\n  timeoutSeconds: 2`, 'livenessProbe: {timeoutSeconds: 2}'),
    ],
    ['chart/values.yaml:3', chartFiles(WITH, 'probes:\n  liveness:\n    timeoutSeconds: 2')],
    [
      'chart/templates/_web.tpl:17',
      {
        ...CHART,
        'chart/templates/web.yaml': '{{ include "web" . }}',
        'chart/templates/_web.tpl': `{{ define "web" }}\n${workloadText('web', `${LIVENESS}\n  timeoutSeconds: 2`)}{{ end }}`,
      },
    ],
    ['chart/values.yaml:8', chartFiles(WHOLE, both.join(''))],
  ])('is %s', async (place, files) => {
    const { timeouts } = await rendered(files, { lines: true });
    expect(timeouts.prod ?? timeouts.chart).toContain(` ${place}`);
  });

  it('is in the values for a packaged subchart', async () => {
    const { root, run } = checkoutOf({
      ...chartFiles(WHOLE, ''),
      'all/Chart.yaml': '{apiVersion: v2, name: all, version: 1.0.0}',
      'all/values.yaml': 'chart:\n  web:\n    livenessProbe: {tcpSocket: {port: 80}}',
    });
    run('helm', 'package', 'chart', '--destination', 'all/charts');
    expect((await rendered(root, { paths: ['all'], lines: true })).timeouts).toEqual({ all: '1 all/values.yaml:3' });
  });

  it('is named as the user would name it, outside the given folder too', async () => {
    const { root } = checkoutOf(overlayFiles());
    const { source, refs } = await openSource(relative('.', join(root, 'dev')));
    expect(source.locate(refs()[0], 'app', null)).toEqual({
      file: relative('.', join(root, 'base/web.yaml')),
      line: 12,
      environment: 'dev',
    });
  });
});
