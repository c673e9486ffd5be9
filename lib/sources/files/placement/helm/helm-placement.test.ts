import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { chartFiles, checkoutOf, LIVENESS, withRenderers, workloadText } from '@/fixtures/placement';
import { openRepository } from '@/fixtures/repository';
import { readDocuments } from '../../../../formats/yaml/documents';
import { Draft } from '../draft';
import { place, placeAll } from '../place';

beforeEach(withRenderers, 300_000);

const TIMEOUT = { probes: { liveness: { timeoutSeconds: 9 } } };
const STARTUP = { probes: { startup: { tcpSocket: { port: 80 }, failureThreshold: 30 } } };
const NO_LIVENESS = { probes: { liveness: null } };
const timeoutFrom = (expression) => `${LIVENESS}\n  timeoutSeconds: {{ ${expression} }}`;
const block = (key, from) => `{{- with ${from} }}\n${key}: {{ toJson . }}\n{{- end }}`;

async function open(root, given = []) {
  const repository = await openRepository(root, given);
  const wanted = (environment, change, name = 'web') => ({
    object: repository.renderings
      .find(({ target }) => target.environment.endsWith(environment))
      .objects.find(({ entry: { manifest } }) => manifest.kind === 'Deployment' && manifest.metadata.name === name),
    container: 'app',
    ...change,
  });
  return { draft: Draft.of(repository), wanted };
}

const textsOf = (draft) => Object.fromEntries(draft?.files.map(({ name, after }) => [name, after]) ?? []);

async function placeIn(files, change, environment = 'chart') {
  const { draft, wanted } = await open(checkoutOf(files).root);
  const placement = await place(draft, wanted(environment, change));
  return { ...placement, texts: textsOf(placement.draft) };
}

describe("finding a chart's key", () => {
  it.each([
    [
      'whatever its name, beside one that only looks right',
      timeoutFrom('.Values.patience'),
      'livenessProbe:\n  timeoutSeconds: 2\npatience: 2 # Seconds.\r\n',
      TIMEOUT,
      'livenessProbe:\n  timeoutSeconds: 2\npatience: 9 # Seconds.\r\n',
    ],
    [
      'under a block that is passed whole',
      block('livenessProbe', '.Values.checks.alive'),
      'checks:\r\n  alive:\r\n    grpc: {port: 1}\r\n',
      TIMEOUT,
      'checks:\r\n  alive:\r\n    grpc: {port: 1}\r\n    timeoutSeconds: 9\r\n',
    ],
    [
      'that values.yaml leaves out',
      timeoutFrom('(.Values.health).timeout | default 2'),
      '# None.',
      TIMEOUT,
      '# None.\nhealth:\n  timeout: 9\n',
    ],
    [
      'that is named only inside a "with"',
      `${LIVENESS}\n  {{- with .Values.probe }}\n  timeoutSeconds: {{ .timeout | default 2 }}\n  {{- end }}`,
      'probe:\n  other: a\n',
      TIMEOUT,
      'probe:\n  other: a\n  timeout: 9\n',
    ],
    ['to which the template adds', timeoutFrom('add1 .Values.probeWait'), 'probeWait: 2', TIMEOUT, 'probeWait: 8'],
    [
      'that is null, and overrides one that feeds two probes',
      `${timeoutFrom('.Values.livenessTimeout | default .Values.probeTimeout')}\nreadinessProbe: {grpc: {port: 1}, timeoutSeconds: {{ .Values.probeTimeout }} }`,
      'probeTimeout: 2\nlivenessTimeout:\n',
      TIMEOUT,
      'probeTimeout: 2\nlivenessTimeout: 9\n',
    ],
    [
      'in a templated string',
      'livenessProbe:\n  {{- tpl .Values.livenessProbe . | nindent 12 }}',
      'port: 80\nlivenessProbe: | # Text.\n  tcpSocket:\n    port: {{ .Values.port }}\n  timeoutSeconds: 2 # Why.\nz: 1\n',
      TIMEOUT,
      'port: 80\nlivenessProbe: | # Text.\n  tcpSocket:\n    port: {{ .Values.port }}\n  timeoutSeconds: 9 # Why.\nz: 1\n',
    ],
    [
      'that takes a new probe as text',
      '{{- with .Values.startupProbe }}\nstartupProbe:\n  {{- tpl . $ | nindent 12 }}\n{{- end }}',
      'startupProbe: ""\n',
      STARTUP,
      'startupProbe: |\n  tcpSocket:\n    port: 80\n  failureThreshold: 30\n',
    ],
    [
      'that replaces a probe whose handler is fixed',
      `{{- if .Values.customLivenessProbe }}\nlivenessProbe: {{ toJson .Values.customLivenessProbe }}\n{{- else }}\n${timeoutFrom('.Values.livenessProbe.timeout')}\n{{- end }}`,
      'livenessProbe: {timeout: 2}\ncustomLivenessProbe: {}\n',
      { probes: { liveness: { httpGet: null, grpc: { port: 1 } } } },
      'livenessProbe: {timeout: 2}\ncustomLivenessProbe:\n  timeoutSeconds: 2\n  grpc:\n    port: 1\n',
    ],
    [
      'that turns the template to another handler',
      '{{- $unused := .hostPath }}\nlivenessProbe:\n  {{- if .Values.liveness.path }}\n  httpGet: {path: {{ .Values.liveness.path }}, port: 80}\n  {{- else }}\n  grpc: {port: 1}\n  {{- end }}',
      'liveness: {}\n',
      { probes: { liveness: { grpc: null, httpGet: { path: '/a', port: 80 } } } },
      'liveness:\n  path: /a\n',
    ],
    [
      'that the old handler hides',
      'livenessProbe:\n  {{- if .Values.probe.exec }}\n  exec: {{ toJson .Values.probe.exec }}\n  {{- else if .Values.probe.httpGet }}\n  httpGet: {{ toJson .Values.probe.httpGet }}\n  {{- else }}\n  grpc: {{ toJson .Values.probe.grpc }}\n  {{- end }}',
      'probe:\n  exec: {command: [a]}\n  httpGet: {}\n  grpc: {}\n',
      { probes: { liveness: { exec: null, grpc: { port: 1 } } } },
      'probe:\n  httpGet: {}\n  grpc:\n    port: 1\n',
    ],
    [
      'that is merged into the container',
      '{{ merge (deepCopy .Values.extra) (fromYaml "livenessProbe: {grpc: {port: 1}}") | toYaml | nindent 10 }}',
      'image: a\nextra: {}\n',
      TIMEOUT,
      'image: a\nextra:\n  livenessProbe:\n    timeoutSeconds: 9\n',
    ],
    [
      'behind two switches',
      '{{- if and .Values.probes.enabled .Values.probes.startup.enabled }}\nstartupProbe: {tcpSocket: {port: 80}, failureThreshold: {{ .Values.probes.startup.tries }} }\n{{- end }}',
      'probes:\n  verbose: false\n  enabled: false\n  startup: {enabled: false, tries: 5}\n',
      STARTUP,
      'probes:\n  verbose: false\n  enabled: true\n  startup: {enabled: true, tries: 30}\n',
    ],
    [
      'that turns one probe off',
      `{{- if and .Values.probes .Values.liveness.enabled }}\n${LIVENESS}\n{{- end }}`,
      'probes: true\nliveness: {enabled: true}\n',
      NO_LIVENESS,
      'probes: true\nliveness: {enabled: false}\n',
    ],
    [
      'of a chart that ranges over its probes',
      '{{- range $type, $probe := .Values.probes }}\n{{ $type }}Probe: {{ toJson $probe }}\n{{- end }}',
      'probes:\n  liveness: {grpc: {port: 1}}\n',
      STARTUP,
      'probes:\n  liveness: {grpc: {port: 1}}\n  startup:\n    tcpSocket:\n      port: 80\n    failureThreshold: 30\n',
    ],
    [
      'of such a chart, with the switches of another probe',
      '{{- range $type, $probe := .Values.probes }}\n{{- if and $probe.active $probe.raw }}\n{{ $type }}Probe: {{ toJson $probe.spec }}\n{{- end }}\n{{- end }}',
      'probes:\n  liveness: {active: true, raw: true, spec: {grpc: {port: 1}}}\n',
      STARTUP,
      'probes:\n  liveness: {active: true, raw: true, spec: {grpc: {port: 1}}}\n  startup:\n    active: true\n    raw: true\n    spec:\n      tcpSocket:\n        port: 80\n      failureThreshold: 30\n',
    ],
    [
      'past one whose marker stops the rendering',
      `{{- if gt (int .Values.probePort) 999 }}{{ fail "no" }}{{ end }}\n${timeoutFrom('.Values.probeTimeout')}`,
      'probePort: 80\nprobeTimeout: 2\n',
      TIMEOUT,
      'probePort: 80\nprobeTimeout: 9\n',
    ],
    [
      'for a memory limit',
      'resources: {limits: {memory: {{ .Values.memoryMi }}Mi } }',
      'memoryMi: 64\n',
      { resources: { limits: { memory: '128Mi' } } },
      'memoryMi: 128\n',
    ],
  ])('%s', async (_, lines, values, change, after) => {
    expect(await placeIn(chartFiles(lines, values), change)).toMatchObject({
      sideEffects: [],
      texts: { 'chart/values.yaml': after },
    });
  });

  it('marks past a schema, and proves with it', async () => {
    const schema = { additionalProperties: false, properties: { probeTimeout: { maximum: 10 } } };
    const files = {
      ...chartFiles(timeoutFrom('.Values.probeTimeout'), 'probeTimeout: 2\n'),
      'chart/values.schema.json': JSON.stringify(schema),
    };
    expect((await placeIn(files, TIMEOUT)).texts).toEqual({ 'chart/values.yaml': 'probeTimeout: 9\n' });
    expect((await placeIn(files, { probes: { liveness: { timeoutSeconds: 11 } } })).state).toBe('not-placed');
  });

  it('is not misled by what differs at each rendering, or by a checksum of the values', async () => {
    const files = chartFiles(timeoutFrom('.Values.probeTimeout'), 'probeTimeout: 2\n');
    files['chart/templates/web.yaml'] = files['chart/templates/web.yaml'].replace(
      '      labels:',
      '      annotations: {sum: {{ toJson .Values | sha256sum }} }\n$&',
    );
    files['chart/templates/secret.yaml'] =
      'kind: Secret\nmetadata: {name: s{{ randAlpha 9 | lower }} }\nstringData: {password: {{ randAlpha 20 }} }\n';
    expect(await placeIn(files, TIMEOUT)).toMatchObject({
      sideEffects: [],
      places: ['probeTimeout in chart/values.yaml'],
    });
  });

  it('sets an absent key of a packaged subchart under its alias, and leaves the global that it hides', async () => {
    const { root, run } = checkoutOf({
      ...chartFiles(timeoutFrom('.Values.global.probeTimeout | default .Values.probeTimeout | default 2'), '', 'inner'),
      'chart/Chart.yaml':
        'apiVersion: v2\nname: chart\nversion: 1.0.0\ndependencies: [{name: inner, version: 1.0.0, alias: api}]',
      'chart/values.yaml': 'global: {}\n',
      'chart/templates/other.yaml': workloadText('other', timeoutFrom('.Values.global.probeTimeout | default 2')),
    });
    run('helm', 'package', 'inner', '--destination=chart/charts');
    rmSync(join(root, 'inner'), { recursive: true });
    const { draft, wanted } = await open(root);
    expect(textsOf((await place(draft, wanted('chart', TIMEOUT))).draft)).toEqual({
      'chart/values.yaml': 'global: {}\napi:\n  probeTimeout: 9\n',
    });
  });

  it('offers a post-render patch, with no secret, for a field that the chart does not expose', async () => {
    const probe = { httpGet: { port: 80, httpHeaders: [{ name: 'Authorization', value: 'Basic c2VzYW1l' }] } };
    const { state, reason, postRenderPatch } = await placeIn(chartFiles(LIVENESS, ''), { probes: { startup: probe } });
    expect([state, reason]).toEqual(['not-placed', expect.stringContaining('startupProbe of container app')]);
    expect(postRenderPatch).toMatch(/^patches:\n- target:[^]*name: web[^]*startupProbe:/);
    expect(postRenderPatch).not.toContain('c2VzYW1l');
  });

  it.each([
    [TIMEOUT, { livenessProbe: { httpGet: { path: '/live', port: 80 }, timeoutSeconds: 9 } }],
    [STARTUP, { livenessProbe: { httpGet: { path: '/live', port: 80 } }, startupProbe: STARTUP.probes.startup }],
    [{ probes: { liveness: { httpGet: null, grpc: { port: 1 } } } }, { livenessProbe: { grpc: { port: 1 } } }],
    [NO_LIVENESS, {}],
  ])("offers a patch with which Kustomize makes %j in Helm's output", async (change, probes) => {
    const { root, run } = checkoutOf(chartFiles(LIVENESS, ''));
    const { draft, wanted } = await open(root);
    const { postRenderPatch } = await place(draft, wanted('chart', change));
    writeFileSync(join(root, 'all.yaml'), run('helm', 'template', 'chart'));
    writeFileSync(join(root, 'kustomization.yaml'), `resources: [all.yaml]\n${postRenderPatch}`);
    const [{ spec }] = readDocuments(run('kustomize', 'build'));
    expect(spec.template.spec.containers).toEqual([{ name: 'app', image: 'app:1', ...probes }]);
  });

  it('refuses to edit through an anchor', async () => {
    const files = chartFiles(block('livenessProbe', '.Values.liveness'), 'other: &p {grpc: {port: 1}}\nliveness: *p\n');
    expect((await placeIn(files, TIMEOUT)).reason).toContain('chart/values.yaml cannot be edited. Line 2 is an alias');
  });
});

describe('a key that feeds two workloads', () => {
  const lines = timeoutFrom('.Values.probeTimeout');
  const files = { ...chartFiles(lines, 'probeTimeout: 2\n'), 'chart/templates/api.yaml': workloadText('api', lines) };

  it('is offered with its side effect, and is left out of a batch until that is agreed to', async () => {
    const { draft, wanted } = await open(checkoutOf(files).root);
    const batch = await placeAll(draft, [wanted('chart', TIMEOUT)]);
    expect([batch.draft.files, batch.placements[0].sideEffects]).toEqual([
      [],
      [expect.stringMatching(/^app.livenessProbe.timeoutSeconds of Deployment api in chart/)],
    ]);
    const agreed = await placeAll(draft, [wanted('chart', TIMEOUT)], () => true);
    expect(textsOf(agreed.draft)).toEqual({ 'chart/values.yaml': 'probeTimeout: 9\n' });
  });

  it('has no side effect where both want the same', async () => {
    const { draft, wanted } = await open(checkoutOf(files).root);
    const { placements } = await placeAll(draft, [wanted('chart', TIMEOUT), wanted('chart', TIMEOUT, 'api')]);
    expect(placements).toMatchObject([
      { sideEffects: [], places: ['probeTimeout in chart/values.yaml'] },
      { sideEffects: [], places: [] },
    ]);
  });
});

describe('the layer that is written', () => {
  const chart = chartFiles(block('livenessProbe', '.Values.liveness'), 'liveness:\n  tcpSocket: {port: 80}\n');
  const release = (name, rest = '') =>
    `apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: ${name}}\nspec:\n  chart:\n    spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: flux-system}}\n${rest}`;
  const application = (name, helm) =>
    `apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: ${name}}\nspec:\n  source:\n    path: chart\n    helm:\n${helm}`;
  const environments = { ...chart, 'chart/values-dev.yaml': 'a: 1\n', 'chart/values-prod.yaml': '' };

  it("is an environment's own file, with a null for what the chart's defaults set", async () => {
    const change = { probes: { liveness: { tcpSocket: null, grpc: { port: 1 } } } };
    expect(await placeIn(environments, change, 'prod.yaml')).toMatchObject({
      sideEffects: [],
      texts: { 'chart/values-prod.yaml': 'liveness:\n  tcpSocket: null\n  grpc:\n    port: 1\n' },
    });
  });

  it("is the chart's defaults where every environment wants the change", async () => {
    const { draft, wanted } = await open(checkoutOf(environments).root);
    const changes = draft.renderings.map(({ target }) => wanted(target.environment, TIMEOUT));
    expect(Object.keys(textsOf((await placeAll(draft, changes)).draft))).toEqual(['chart/values.yaml']);
  });

  it('is never one whose edit stops another environment from rendering', async () => {
    const lines = `{{- if and .Values.a (gt (int .Values.probeTimeout) 5) }}{{ fail "no" }}{{ end }}\n${timeoutFrom('.Values.probeTimeout')}`;
    const files = { ...chartFiles(lines, 'probeTimeout: 2\n'), 'chart/values-dev.yaml': 'a: 1\n' };
    expect((await placeIn(files, TIMEOUT)).state).toBe('not-placed');
  });

  it('is the last of the given values files', async () => {
    const { root } = checkoutOf({ ...chart, 'common.yaml': 'liveness: {timeoutSeconds: 2}\n', 'prod.yaml': '{}\n' });
    const { draft, wanted } = await open(root, [join(root, 'common.yaml'), join(root, 'prod.yaml')]);
    expect(textsOf((await place(draft, wanted('chart', TIMEOUT))).draft)).toEqual({
      'prod.yaml': 'liveness:\n  timeoutSeconds: 9\n',
    });
  });

  it("is a HelmRelease's own values", async () => {
    const { texts } = await placeIn({ ...chart, 'all.yaml': `${release('a')}---\n${release('b')}` }, TIMEOUT, '> a');
    expect(texts).toEqual({
      'all.yaml': `${release('a', '  values:\n    liveness:\n      timeoutSeconds: 9\n')}---\n${release('b')}`,
    });
  });

  it("is an Application's values text", async () => {
    const inline = '      values: |\n        a: 1 # Kept.\n';
    const { texts } = await placeIn({ ...chart, 'app.yaml': application('a', inline) }, TIMEOUT, '> a');
    expect(texts).toEqual({
      'app.yaml': application('a', `${inline}        liveness:\n          timeoutSeconds: 9\n`),
    });
  });

  it("is an Application's valuesObject before the chart's defaults, which one that is not in view may use", async () => {
    const bare = application('a', '').replace('    helm:\n', '');
    expect((await placeIn({ ...chart, 'app.yaml': bare }, TIMEOUT, '> a')).texts).toEqual({
      'app.yaml': application('a', '      valuesObject:\n        liveness:\n          timeoutSeconds: 9\n'),
    });
  });

  describe.each([
    [
      'a list',
      '{{- range .Values.probes }}\n{{ .type }}: {{ toJson .spec }}\n{{- end }}',
      'probes: [{type: livenessProbe, password: sesame, spec: {grpc: {port: 1}, timeoutSeconds: 2}}]\n',
      TIMEOUT,
    ],
    [
      'a text',
      'livenessProbe:\n  {{- .Values.livenessProbe | nindent 12 }}',
      'livenessProbe: |\n  exec: {command: [check, sesame]}\n  timeoutSeconds: 2\n',
      TIMEOUT,
    ],
    [
      'a word that a new probe repeats',
      `livenessProbe: {exec: {command: [check, -p{{ .Values.word }}]}}\n${block('startupProbe', '.Values.startupProbe')}`,
      'word: sesame\n',
      { probes: { startup: { exec: { command: ['check', '-psesame'] } } } },
    ],
  ])('never gets %s', (_, lines, secret, change) => {
    const files = chartFiles(lines, 'startupProbe: {}\n');

    it('from a Secret', async () => {
      const placement = await placeIn(
        {
          ...files,
          'release.yaml': release('a', '  valuesFrom: [{kind: Secret, name: v}]\n  values: {a: 1}\n'),
          'secret.yaml': `apiVersion: v1\nkind: Secret\nmetadata: {name: v}\ndata: {values.yaml: ${btoa(secret)}}\n`,
        },
        change,
        '> a',
      );
      expect(placement).toMatchObject({
        state: 'not-placed',
        reason: expect.stringContaining('out of a Secret'),
        postRenderPatch: expect.stringContaining('postRenderers'),
      });
    });

    it('from another given values file', async () => {
      const { root } = checkoutOf({ ...files, 'secrets.yaml': secret, 'prod.yaml': 'a: 1\n' });
      const { draft, wanted } = await open(root, [join(root, 'secrets.yaml'), join(root, 'prod.yaml')]);
      const placement = await place(draft, wanted('chart', change));
      expect(Object.keys(textsOf(placement.draft)).filter((name) => name !== 'secrets.yaml')).toEqual([]);
      expect(placement.postRenderPatch).toContain('patches:');
    });
  });

  it('takes a text that was asked for, though another given file has a word of it', async () => {
    const { root } = checkoutOf({ ...chart, 'common.yaml': 'team: shop\n', 'prod.yaml': '' });
    const { draft, wanted } = await open(root, [join(root, 'common.yaml'), join(root, 'prod.yaml')]);
    const change = { probes: { liveness: { tcpSocket: { host: 'shop.local' } } } };
    expect(textsOf((await place(draft, wanted('chart', change))).draft)).toEqual({
      'prod.yaml': 'liveness:\n  tcpSocket:\n    host: shop.local\n',
    });
  });

  it("is an Application's parameter where that overrides the values", async () => {
    const withTimeout = (seconds) =>
      application('a', `      parameters: [{name: liveness.timeoutSeconds, value: "${seconds}"}]\n`);
    const { texts } = await placeIn({ ...chart, 'app.yaml': withTimeout(2) }, TIMEOUT, '> a');
    expect(texts).toEqual({ 'app.yaml': withTimeout(9) });
  });

  it('is a patch of the HelmRelease where overlays share that, and the next change goes into the same patch', async () => {
    const { root } = checkoutOf({
      ...chart,
      'base/kustomization.yaml': 'resources: [release.yaml]\n',
      'base/release.yaml': release('a', '  values: {a: 1}\n'),
      'dev/kustomization.yaml': 'resources: [../base]\n',
      'prod/kustomization.yaml': 'resources: [../base]\n',
    });
    const { draft, wanted } = await open(root);
    const changes = [TIMEOUT, { probes: { liveness: { periodSeconds: 20 } } }].map((each) => wanted('prod > a', each));
    expect(textsOf((await placeAll(draft, changes)).draft)).toEqual({
      'prod/kustomization.yaml': expect.stringMatching(
        /kind: HelmRelease[^]*values:\n +liveness:\n +timeoutSeconds: 9\n +periodSeconds: 20\n$/,
      ),
    });
  });

  it('is the file that a ConfigMap of values is generated from', async () => {
    const files = {
      ...chart,
      'app/kustomization.yaml':
        'resources: [release.yaml]\nconfigMapGenerator: [{name: v, files: [values.yaml=own.yaml], options: {disableNameSuffixHash: true}}]\n',
      'app/release.yaml': release('a', '  valuesFrom: [{kind: ConfigMap, name: v}]\n'),
      'app/own.yaml': 'liveness: {timeoutSeconds: 2}\n',
    };
    expect(await placeIn(files, TIMEOUT, '> a')).toMatchObject({
      sideEffects: [],
      texts: { 'app/own.yaml': 'liveness: {timeoutSeconds: 9}\n' },
    });
  });

  it("is a post-renderer's patch where that sets the field", async () => {
    const patched = (seconds) =>
      release(
        'a',
        `  postRenderers:\n  - kustomize:\n      patches:\n      - target: {kind: Deployment}\n        patch: |\n          - op: add\n            path: /spec/template/spec/containers/0/livenessProbe/timeoutSeconds\n            value: ${seconds}\n`,
      );
    expect((await placeIn({ ...chart, 'a.yaml': patched(2) }, TIMEOUT, '> a')).texts).toEqual({ 'a.yaml': patched(9) });
  });
});
