import { describe, expect, it } from 'vitest';
import { chartFiles, withRenderers, workloadText } from '../../fixtures/placement';
import { probePatch } from '../../fixtures/render';
import { FETCHING } from '../exports/tools';
import { runCli } from './fixtures';

const BROKEN = 'livenessProbe:\n  httpGet: {path: /live, port: nowhere}';
const audit = (files, ...flags) =>
  runCli(['audit', '-f', '.', ...flags], { files, env: { PATH: process.env.PATH } }).ended;
const overlays = (...names) => ({
  'base/kustomization.yaml': 'resources: [web.yaml]',
  'base/web.yaml': workloadText('web', BROKEN),
  ...Object.fromEntries(
    names.map((name) => [`${name}/kustomization.yaml`, `{resources: [../base], namePrefix: ${name}-}`]),
  ),
});

it('reports a finding in a base once, and one in a patch at the patch', FETCHING, async (context) => {
  await withRenderers(context);
  const files = {
    ...overlays('dev', 'test'),
    'prod/kustomization.yaml': '{resources: [../base], patches: [{path: port.yaml}]}',
    'prod/port.yaml': probePatch('httpGet: {port: elsewhere}'),
  };
  const [table, json, sarif, junit] = await Promise.all(
    ['table', 'json', 'sarif', 'junit'].map((format) => audit(files, '-o', format)),
  );
  expect(JSON.parse(json.stdout).findings.filter(({ severity }) => severity === 'critical')).toMatchObject([
    { location: { file: 'base/web.yaml', line: 14 }, environments: ['dev', 'test'] },
    { location: { file: 'prod/port.yaml', line: 9 }, environments: ['prod'] },
  ]);
  expect(table).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/base\/web.yaml:14 .* Rendered for dev and test\./),
  });
  const errors = JSON.parse(sarif.stdout).runs[0].results.filter(({ level }) => level === 'error');
  expect(errors.map(({ locations }) => locations[0].physicalLocation)).toEqual([
    { artifactLocation: { uri: 'base/web.yaml' }, region: { startLine: 14 } },
    { artifactLocation: { uri: 'prod/port.yaml' }, region: { startLine: 9 } },
  ]);
  expect(junit.stdout).not.toContain('no findings');
});

describe('--baseline', FETCHING, () => {
  const web = workloadText('web', BROKEN);
  const sound = workloadText('web', '');
  const random = {
    ...chartFiles('', ''),
    'chart/templates/web.yaml': workloadText('web-{{ randAlpha 9 | lower }}', BROKEN),
  };

  const protectedProd = {
    'prod/kustomization.yaml': '{resources: [../base], namePrefix: prod-, patches: [{path: port.yaml}]}',
    'prod/port.yaml': probePatch('httpGet: {port: 80}'),
  };
  const both = overlays('dev', 'prod');
  const { 'prod/kustomization.yaml': prod, ...dev } = both;

  it.for([
    ['moved lines', 0, { 'a.yaml': web }, { 'a.yaml': `# One.\n# Two.\n${web}` }],
    ['a moved file', 0, { 'a.yaml': web }, { 'k8s/b.yaml': web }],
    ['moved lines in a base', 0, both, { ...both, 'base/web.yaml': `# One.\n${web}` }],
    ['a moved overlay', 0, both, { ...dev, 'live/kustomization.yaml': prod }],
    ['another overlay of the same base', 1, dev, both],
    ['an overlay that has lost its patch', 1, { ...dev, ...protectedProd }, both],
    ['a lost patch, and the other overlay gone', 1, { ...dev, ...protectedProd }, overlays('prod')],
    ['a name that differs at each rendering', 0, random, random],
    ['a copy', 1, { 'a.yaml': web }, { 'a.yaml': web, 'b.yaml': web }],
    ['another workload', 1, { 'a.yaml': web }, { 'a.yaml': workloadText('api', BROKEN) }],
    ['the same fault in another place', 1, { 'a.yaml': web, 'b.yaml': sound }, { 'a.yaml': sound, 'b.yaml': web }],
  ] as const)('with %s exits with %i', async ([, status, before, after], context) => {
    await withRenderers(context);
    const saved = await audit(before, '-o', 'json');
    const later = await audit({ ...after, 'baseline.json': saved.stdout }, '--baseline', 'baseline.json');
    expect([saved.status, later.status, later.stderr]).toEqual([1, status, '']);
  });

  it('does not excuse a finding that has become more severe, and can be saved again', async () => {
    const saved = (await audit({ 'a.yaml': web }, '-o', 'json')).stdout;
    const again = (baseline) => audit({ 'a.yaml': web, 'b.json': baseline }, '--baseline', 'b.json', '-o', 'json');
    expect((await again(saved.replaceAll('"critical"', '"warning"'))).status).toBe(1);
    expect((await again((await again(saved)).stdout)).status).toBe(0);
  });

  it.each([{}, { 'b.json': '' }, { 'b.json': '{"runs": []}' }])(
    'that is not a report is refused (%#)',
    async (files) => {
      expect(await audit({ 'a.yaml': web, ...files }, '--baseline', 'b.json')).toMatchObject({
        status: 2,
        stderr: expect.stringContaining('Cannot read the baseline b.json'),
      });
    },
  );
});
