import { join, relative } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { deploymentText } from '@/fixtures/files';
import { tempTree } from '@/scripts/temp-tree';
import { keyWithProbes } from '../../../formats/probe-detection';
import { FileSet } from '../file-set';

/** The files that would fail an audit, beside a sound manifest. */
async function failing(files, { exclude = [], paths = ['.'], namespaces = [] } = {}) {
  const root = tempTree({ 'base/web.yaml': deploymentText('web'), ...files });
  const given = paths.map((path) => join(root, path));
  const { gaps, unread } = (await FileSet.open(given, namespaces, exclude)).objectIndex;
  expect(JSON.stringify([gaps, unread])).not.toContain('hunter2');
  return [...gaps, ...unread].map(({ file }) => relative(root, file));
}

const PROBE = 'livenessProbe: {failureThreshold: 1}';
const object = (kind, rest) => `{apiVersion: example.com/v1, kind: ${kind}, metadata: {name: a}, ${rest}}`;
const resource = (type, body) => `resource "${type}" "a" {\n${body}\n}\n`;
const heredoc = (text) => `<<-EOT\n${text}\nEOT\n`;
const tfJson = (type, body = {}) => JSON.stringify({ resource: { [type]: { a: body } } });
const merge = (container) =>
  `{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: {spec: {containers: [{name: app, ${container}}]}}}}`;
const operation = (path, value = 1) =>
  JSON.stringify([{ op: 'add', path: `/spec/template/spec/containers/${path}`, value }]);
const inline = (patch) => `patches: [{target: {name: web}, patch: '${patch}'}]`;
const CHART = { 'chart/Chart.yaml': 'name: a' };

describe('a folder that is walked', () => {
  it.each([
    ['a.tf.json', tfJson('kubernetes_deployment_v1')],
    ['a.tf.json', tfJson('google_compute_health_check')],
    ['a.tf.json', JSON.stringify({ resource: [{ kubectl_manifest: [{ a: { yaml_body: '${var.a}' } }] }] })],
    ['a.tf.json', '{"resource": '],
    ['a.tfvars.json', '{"health_check_config": {}}'],
    ['a.tf', resource('kubectl_manifest', 'yaml_body = file("a.txt")')],
    ['a.tf', resource('kubectl_manifest', `yaml_body = ${heredoc(deploymentText('api'))}`)],
    ['a.tofu', resource('kubernetes_manifest', 'manifest = yamldecode(var.a)')],
    ['a.tf', resource('kubernetes_manifest', 'manifest = { apiVersion = "a.io/v1", kind = "App", spec = var.a }')],
    ['a.tf', resource('helm_release', `values = [${heredoc(PROBE)}]`)],
    ['a.tf', resource('helm_release', 'values = [yamlencode({ probes = { liveness = { enabled = false } } })]')],
    ['a.tf', resource('helm_release', 'set {\n name = "livenessProbe.periodSeconds"\n value = "hunter2"\n}')],
    ['a.tf', resource('helm_release', 'values = [templatefile("a.txt", {})]')],
    ['a.tf', resource('helm_release', `values = [${heredoc('replicas: 2\n${var.more}')}]`)],
    ['a.tf', resource('helm_release', 'dynamic "set" {\n for_each = var.a\n}')],
    [
      'a.tf',
      `${resource('helm_release', 'values = [yamlencode({ a = local.a })]')}locals { a = { livenessProbe = {} } }`,
    ],
    ['.k8s/a.yaml', 'kind: Deployment\nspec: ['],
    ['a.tf', 'module "a" {\n source = "a/b/kubernetes"\n liveness_probe = []\n}'],
    ['a_override.tf', resource('kubernetes_deployment', 'spec {}')],
    ['a.yaml', object('HelmRelease', `spec: {values: {web: {${PROBE}}}}`)],
    ['a.yaml', object('Application', `spec: {source: {helm: {values: "${PROBE}"}}}`)],
    ['a.yaml', object('Application', 'spec: {parameters: [{name: readinessProbe.enabled}]}')],
    ['a.yaml', object('Cluster', 'spec: {probes: {startup: {type: query}}}')],
    ['a.yaml', object('Cache', 'spec: {healthProbe: {periodSeconds: 1}}')],
    ['a.yaml', object('Cache', `spec: {${PROBE}}, status: {ready: true}`)],
    ['a.yaml', object('Kustomization', `spec: {${inline(merge(PROBE))}}`)],
    ['a.yaml', merge(PROBE)],
    ['a.json', operation('0/livenessProbe/periodSeconds')],
    ['prod-values.yaml', PROBE],
    ['helmfile.yaml', 'releases: [{set: [{name: livenessProbe.enabled}]}]'],
    ['a.yaml.j2', deploymentText('{{ name }}')],
    ['a.jsonnet', '{ livenessProbe+: { periodSeconds: 1 } }'],
    ['a.yaml', 'kind: Deployment\nspec: ['],
    ['a.json', '// Ours.\n{"apiVersion": "v1"}'],
  ])('fails on %s holding %s', async (name, text) => {
    expect(await failing({ [name]: text })).toEqual([name]);
  });

  it.each([
    ['tsconfig.json', '// Ours.\n{\n  "strict": true,\n}'],
    ['mkdocs.yml', 'format: !!python/name:a.b\nnav: ['],
    ['playbook.yml', '- hosts: {{ hosts }}'],
    ['datasources.yaml', 'apiVersion: 1\nurl: {{ url }}'],
    ['application.yaml', 'health: {probes: {enabled: true}, group: {liveness: {include: ping}}}'],
    ['values.schema.json', '{"$schema": "a", "properties": {"livenessProbe": {"type": "object"}}}'],
    ['web_test.yaml', `tests: [{it: has a probe, set: {${PROBE}}, asserts: [{hasDocuments: {count: 1}}]}]`],
    ['audit.json', '{"containers": [{"probes": {"liveness": {"periodSeconds": 1}}}]}'],
    ['nginx.conf.j2', 'listen {{ port }};'],
    ['a.tf.json', tfJson('aws_s3_bucket')],
    ['a.tf', resource('kubectl_manifest', `yaml_body = ${heredoc('kind: Namespace\nname: ${var.a}')}`)],
    ['a.tf', resource('helm_release', 'values = [yamlencode({ replicas = var.a })]')],
    ['a.tf', resource('google_cloud_run_v2_service', 'liveness_probe {}')],
    ['a_override.tf', resource('aws_s3_bucket', '')],
    ['a.yaml', object('HelmRelease', 'spec: {values: {replicas: 2}}')],
    [
      'a.yaml',
      object('ClusterPolicy', `spec: {rules: [{validate: {pattern: {${PROBE}}}}]}`).replace(
        'example.com',
        'kyverno.io',
      ),
    ],
    ['.terraform/a.yaml', 'kind: Deployment\nspec: ['],
    ['a.yaml', object('ScaledObject', 'spec: {policies: [{periodSeconds: 1}]}')],
    ['a.yaml', object('ConfigMap', 'data: {a: "Set a livenessProbe.", b: "sig-storage/livenessprobe:v2"}')],
    [
      'a.json',
      JSON.stringify({ apiVersion: 'a/v1', kind: 'CustomResourceDefinition', spec: { livenessProbe: { a: 1 } } }),
    ],
    ['a.yaml', merge('env: []')],
  ])('passes over %s holding %s', async (name, text) => {
    expect(await failing({ [name]: text })).toEqual([]);
  });

  it("passes with only other tools' files beside Terraform that has no probes", async () => {
    const files = {
      'infra/a.tf': resource('a_b', ''),
      'infra/tsconfig.json': '// A.\n{\n"a": 1\n}',
      'infra/a.tftpl': '${a}',
    };
    expect(await failing(files, { paths: ['infra'] })).toEqual([]);
  });

  it('does not excuse a file that was named by itself', async () => {
    expect(await failing({ 'a.json': '{' }, { paths: ['base', 'a.json'] })).toEqual(['a.json']);
  });

  it('leaves alone an object of a namespace that was not asked for', async () => {
    const files = { 'a.yaml': object('Cache', `spec: {${PROBE}}`).replace('name: a', 'namespace: other') };
    expect(await failing(files, { namespaces: ['default'] })).toEqual([]);
  });

  it('takes the pods of a dump for what its custom resources made', async () => {
    const dumped = (text) => text.replace('{name: ', '{uid: a, name: ');
    const files = { 'a.yaml': dumped(object('Cache', `spec: {${PROBE}}`)), 'b.yaml': deploymentText('b, uid: b') };
    expect(await failing(files)).toEqual([]);
  });
});

describe('an excluded glob', () => {
  const nested = Object.fromEntries(Object.entries(CHART).map(([name, text]) => [`apps/${name}`, text]));

  it.each(['chart', 'chart/', 'apps/chart', './apps/chart/', 'apps/*', '**/chart/**', '{chart,b}', '/**/chart'])(
    'such as %s leaves out the chart',
    async (glob) => expect(await failing(nested, { exclude: [glob] })).toEqual([]),
  );

  it.each(['char', './chart', '!base', '*.yml'])('such as %s does not', async (glob) =>
    expect(await failing(nested, { exclude: [glob] })).toEqual(['apps/chart/Chart.yaml']),
  );
});

it('finds a probe however deep it lies', () => {
  const wrapping = fc.array(fc.option(fc.string()), { maxLength: 12 });
  fc.assert(
    fc.property(wrapping, fc.constantFrom('livenessProbe', 'customStartupProbe', 'readiness_probe'), (keys, name) => {
      const spec = keys.reduce((inner, key) => (key === null ? [1, inner] : { [key]: inner }), { [name]: { a: 1 } });
      expect(keyWithProbes({ kind: 'A', spec }, { inStrings: false })).toBe('spec');
    }),
    { seed: 1, numRuns: 200 },
  );
});
