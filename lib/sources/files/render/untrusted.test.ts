import { existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { listen } from '@/e2e/cli/fixtures';
import { FETCHING } from '@/e2e/exports/tools';
import { chartFiles, checkoutOf, LIVENESS, overlayFiles, withRenderers, workloadText } from '@/fixtures/placement';
import { application, flux, LAYERED, rendered } from '@/fixtures/render';
import { tempTree } from '@/scripts/temp-tree';

beforeEach(withRenderers, FETCHING.timeout);

const CHART = chartFiles(LAYERED, 'probe: {timeoutSeconds: 2}\n');
const BUILTIN = 'apiVersion: builtin, kind: PatchTransformer, metadata: {name: a}';

/** Renders with each URL aimed at a server of the test's own, which nothing may call. */
async function withoutNetwork(files: Record<string, string>) {
  const requests: unknown[] = [];
  const port = await listen((request, response) => (requests.push(request.url), response.end('{}')));
  const aimed = Object.entries(files).map(([name, text]) => [
    name,
    text.replaceAll('URL', `http://hunter2@127.0.0.1:${port}/a/b`),
  ]);
  const result = await rendered(Object.fromEntries(aimed));
  expect([requests, result.problems.join()]).toEqual([[], expect.not.stringContaining('hunter2')]);
  return result;
}

describe('the network', () => {
  it.each([
    'bases: [URL]',
    'Components: [URL]',
    'patches: [{path: URL}]',
    'PATCHES: [{Path: URL}]',
    'patchesStrategicMerge: [URL]',
    'patchesJson6902: [{path: URL}]',
    'configMapGenerator: [{name: a, files: [a=URL]}]',
    'secretGenerator: [{name: a, envs: [URL]}]',
    'replacements: [{path: URL}]',
    'openapi: {path: URL}',
    'crds: [URL]',
    'configurations: [URL]',
    'transformers: [URL]',
    `transformers: ["{${BUILTIN}, path: 'URL'}"]`,
    'transformers: [config.yaml]',
    'helmCharts: [{name: a, repo: URL}]',
  ])('is not used for %s', async (text) => {
    const { problems } = await withoutNetwork({
      ...overlayFiles(text),
      'prod/config.yaml': `{${BUILTIN}, path: "URL"}`,
    });
    expect(problems).toEqual([
      expect.stringMatching(/^Cannot render prod \(prod\/kustomization.yaml:3\).* not fetched/),
    ]);
  });

  it.each(['{"$ref": "URL"}', '{"$schema": "URL"}'])('is not used for the schema %s', async (schema) => {
    expect(await withoutNetwork({ ...CHART, 'chart/values.schema.json': schema })).toEqual({
      timeouts: { chart: 2 },
      problems: [],
    });
  });

  it("is not used for an owner's values or patches", async () => {
    const { problems } = await withoutNetwork({
      ...CHART,
      ...overlayFiles(),
      'a.yaml': application('a', 'source: {path: chart, helm: {valueFiles: [URL]}}'),
      'b.yaml': application('b', 'source: {path: prod, kustomize: {patches: [{path: URL}]}}'),
      'c.yaml': application('c', 'source: {path: dev, kustomize: {components: [URL]}}'),
    });
    expect(problems).toHaveLength(3);
  });

  it("is not used for lookup or DNS, whatever the user's kubeconfig says", async () => {
    const requests: unknown[] = [];
    const server = `http://127.0.0.1:${await listen((request, response) => (requests.push(request.url), response.end()))}`;
    vi.stubEnv('HELM_KUBEAPISERVER', server);
    const timeout = '{{ add 3 (len (lookup "v1" "Secret" "" "")) (len (getHostByName "localhost")) }}';
    const { timeouts } = await rendered(chartFiles(`${LIVENESS}\n  timeoutSeconds: ${timeout}`, ''));
    expect([timeouts, requests]).toEqual([{ chart: 3 }, []]);
  });
});

it('runs no plugin', async () => {
  const annotation = 'config.kubernetes.io/function: "exec: {path: ./run.sh}"';
  const { root } = checkoutOf({
    ...overlayFiles('generators: [plugin.yaml]'),
    'prod/plugin.yaml': `{apiVersion: a/v1, kind: A, metadata: {name: a, annotations: {${annotation}}}}`,
  });
  expect((await rendered(root)).problems).toEqual([expect.stringContaining('it uses a plugin, which is not run')]);
});

it('lets no name pass for a flag', async () => {
  const written = join(tempTree(), 'written');
  const { timeouts, problems } = await rendered({
    ...CHART,
    'a.yaml': application('a', `source: {path: chart, helm: {releaseName: "--output-dir=${written}"}}`),
    'b.yaml': application('b', `{source: {path: chart}, destination: {namespace: "--output-dir=${written}"}}`),
    '--help/kustomization.yaml': 'resources: [--version]',
    '--help/--version': workloadText('web', LIVENESS),
  });
  expect([timeouts['--help'], problems[0]]).toEqual([1, expect.stringContaining('its release name is not valid')]);
  expect(existsSync(written)).toBe(false);
});

describe('a file outside the checkout', () => {
  const SOURCE = 'sourceRef: {kind: GitRepository, name: flux-system}';

  it.each([
    [overlayFiles('bases: [../../outside]')],
    [overlayFiles('bases: [/nonexistent]')],
    [overlayFiles('patchesStrategicMerge: ["{/../../../outside/a.txt"]')],
    [overlayFiles('configMapGenerator: [{name: a, files: [../.git/HEAD]}]')],
    [overlayFiles('bases: [link]'), 'prod/link'],
    [CHART, 'chart/files'],
    [{ ...CHART, 'a.yaml': application('a', 'source: {path: chart, helm: {valueFiles: [../../outside/a.txt]}}') }],
    [{ 'a.yaml': flux('Kustomization', 'a', `{path: ../outside, ${SOURCE}}`) }],
    [{ 'chart/Chart.yaml': '{name: a, dependencies: [{name: b, repository: "file://../../outside"}]}' }],
  ])('is refused (%#)', async (files, link?: string) => {
    const inside = Object.entries({ ...files, '.git/HEAD': '' }).map(([name, text]) => [`checkout/${name}`, text]);
    const top = tempTree({ ...Object.fromEntries(inside), 'outside/a.txt': workloadText('a', LIVENESS) });
    if (link) symlinkSync(join(top, 'outside'), join(top, 'checkout', link));
    expect((await rendered(join(top, 'checkout'))).problems).toEqual([expect.stringContaining('outside the checkout')]);
  });

  it('is not one that a link inside it leads to', async () => {
    const { root } = checkoutOf({ ...overlayFiles(), 'a/b/kustomization.yaml': 'resources: [link]' });
    symlinkSync('../../dev', join(root, 'a/b/link'));
    expect((await rendered(root)).timeouts).toEqual({ 'a/b': 2, prod: 2 });
  });
});

it.each([
  chartFiles('{{ fail .Values.password }}', 'password: hunter2'),
  chartFiles('{{ .Values.password }}: [', 'password: hunter2'),
  {
    ...chartFiles('', 'password: hunter2'),
    'chart/values.schema.json': '{"properties": {"password": {"pattern": "^a"}}}',
  },
  overlayFiles('secretGenerator: [{name: a, literals: [hunter2]}]'),
  overlayFiles('patches: [{patch: "stringData: {a: hunter2}"}]'),
])('quotes no value when a program fails (%#)', async (files) => {
  expect((await rendered(files)).problems).toEqual([expect.not.stringContaining('hunter2')]);
});

it('stops a chart that prints without end', async () => {
  const files = {
    ...CHART,
    'chart/templates/large.yaml': '{{ range until 70 }}\n---\n# {{ repeat 1000000 "a" }}\n{{ end }}',
  };
  expect((await rendered(files)).problems).toEqual([expect.stringContaining('helm printed more than 64 MiB')]);
});
