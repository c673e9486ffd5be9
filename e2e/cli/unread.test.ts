import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { deploymentText } from '../../fixtures/files';
import { runCli } from './fixtures';

const repo = (name) => fileURLToPath(new URL(`../../fixtures/repos/${name}`, import.meta.url));
const audit = (name, flags = [], options?) => runCli(['audit', '-f', repo(name), ...flags], options).ended;

describe('what may hold probes and is not read', () => {
  it.each([
    ['helmrelease-mixed', 'HelmRelease notes'],
    ['custom-resource', 'ClusterServingRuntime runtime'],
    ['chart-beside', 'helm is not on PATH'],
    ['charts-only', 'helm is not on PATH'],
  ])('in %s is one problem, and fails the gate', async (name, subject) => {
    const { stdout, status } = await audit(name, ['-o', 'json', '--fail-on', 'none']);
    expect([status, JSON.parse(stdout).problems]).toMatchObject([2, [{ message: expect.stringContaining(subject) }]]);
  });

  it.each(['table', 'json', 'sarif', 'junit'])('is named in %s, even with nothing else to audit', async (format) => {
    const named = expect.stringMatching(/HelmRelease notes \(\S+release\.yaml:1\)/);
    expect(await audit('helmrelease-only', ['-o', format, '--skip-unreadable'])).toEqual({
      status: 2,
      stdout: named,
      stderr: named,
    });
  });

  it('can be excluded, while a broken manifest still fails', async () => {
    const files = { 'cut.yaml': 'kind: Deployment\nspec: [', 'old.yaml': 'kind: Deployment\nspec: [' };
    const flags = ['-f', '.', '--exclude', 'chart', 'old.yaml'];
    const { stdout, status } = await audit('chart-beside', [...flags, '-o', 'json'], { files });
    expect([status, JSON.parse(stdout).problems]).toMatchObject([2, [{ file: 'cut.yaml' }]]);
    expect(await audit('chart-beside', [...flags, '--exclude', 'c*.yaml'], { files })).toEqual({
      status: 0,
      stdout: '1 container audited: no findings.\n',
      stderr: '',
    });
  });

  it('is only named by fix', async () => {
    expect(await runCli(['fix', '--ensure', '-f', repo('helmrelease-mixed')]).ended).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('HelmRelease notes'),
    });
  });
});

describe('sound manifests', () => {
  it('get no warning and no probe for an exporter', async () => {
    expect((await audit('exporter-sidecar.yaml', ['--fail-on', 'warning'])).status).toBe(0);
    expect(await runCli(['fix', '--ensure', '-f', repo('exporter-sidecar.yaml')]).ended).toMatchObject({
      stdout: '',
      stderr: expect.stringContaining('serves only metrics'),
    });
  });

  it('get no finding for a port that the arguments name', async () => {
    expect((await audit('port-in-args.yaml')).stdout).toBe('1 container audited: no findings.\n');
  });
});

it("points SARIF at each of Helm's templates", async () => {
  const input = ['a', 'b'].map((name) => `---\n# Source: web/templates/${name}.yaml\n${deploymentText(name)}`).join('');
  const { results } = JSON.parse((await runCli(['audit', '-f', '-', '-o', 'sarif'], { input }).ended).stdout).runs[0];
  expect(new Set(results.map(({ locations }) => locations[0].physicalLocation.artifactLocation.uri))).toEqual(
    new Set(['web/templates/a.yaml', 'web/templates/b.yaml']),
  );
});
