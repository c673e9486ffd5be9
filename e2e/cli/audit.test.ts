import { describe, expect, it } from 'vitest';
import { dump } from 'js-yaml';
import { app, HTTP_PROBE, workload } from '../support/manifests';
import { RECORDING, runCli } from './fixtures';

const manifest = (name, fields, metadata?) =>
  dump(workload('Deployment', name, { containers: [app(fields)], metadata }), { noRefs: true });
const SOUND = { httpGet: { path: '/healthz', port: 'http' }, timeoutSeconds: 3 };
const TOUCHY = { livenessProbe: { ...SOUND, failureThreshold: 1 } };
const BROKEN = { livenessProbe: { ...HTTP_PROBE, httpGet: { path: '/healthz', port: 'no-such-port' } } };
const SILENCE = { annotations: { 'probedeck.io/silence.one-failure-kills': 'It must die fast.' } };
const FILES = { 'k8s/touchy.yaml': manifest('touchy', TOUCHY), 'k8s/quiet.yaml': manifest('quiet', TOUCHY, SILENCE) };

const audit = (flags, files = FILES) => runCli(['audit', '-f', 'k8s', ...flags], { files }).ended;
const lineOf = (file, text) => FILES[file].split('\n').findIndex((line) => line.includes(text)) + 1;

describe('probedeck audit', () => {
  it('prints each finding with its file and line, and counts the silenced', async () => {
    const { stdout, status } = await audit([]);
    const location = `k8s/touchy.yaml:${lineOf('k8s/touchy.yaml', 'livenessProbe')}`;
    expect(stdout).toMatch(new RegExp(`^warning +one-failure-kills +default/Deployment/touchy/app +${location} `, 'm'));
    expect(stdout).toMatch(/^2 containers audited: 1 warning.* 1 silenced\.$/m);
    expect(status).toBe(0);
  });

  it.each([
    [1, ['--fail-on', 'warning'], {}],
    [1, [], { 'k8s/broken.yaml': manifest('broken', BROKEN) }],
    [0, ['--fail-on', 'none'], { 'k8s/broken.yaml': manifest('broken', BROKEN) }],
    [1, ['--config', 'config.yaml'], { 'config.yaml': 'rules: {one-failure-kills: critical}' }],
    [0, ['--skip-unreadable'], { 'k8s/cut.yaml': 'kind: Deployment\nspec: [' }],
    [2, ['--fail-on', 'grave'], {}],
    [2, ['--exclude', ''], {}],
    [2, ['-n', 'default,shpo'], {}],
  ])('exits with %i for %j', async (expected, flags, more) => {
    expect((await audit(flags, { ...FILES, ...more })).status).toBe(expected);
  });

  it.each([
    [[], false],
    [['--min-severity', 'info'], true],
    [['--fail-on', 'info'], true],
    [['-o', 'json', '--min-severity', 'critical'], true],
    [['-o', 'sarif'], true],
    [['-o', 'junit', '--min-severity', 'warning'], false],
  ])('with %j, lists info findings: %s', async (flags, listed) => {
    const { stdout } = await audit(flags);
    expect(stdout.includes('counts a broken pod as available')).toBe(listed);
    expect(stdout.includes('Not shown: 2 less severe findings.')).toBe(flags.length === 0);
  });

  it('names a broken file, audits the others, and does not pass', async () => {
    const { stdout, stderr, status } = await audit(['-o', 'json'], {
      ...FILES,
      'k8s/cut.yaml': 'kind: Deployment\nspec: [',
    });
    const { containers, findings, silenced, problems } = JSON.parse(stdout);
    const { id } = containers.find(({ workload: { name } }) => name === 'touchy');
    expect(findings).toContainEqual(
      expect.objectContaining({ rule: 'one-failure-kills', severity: 'warning', containerId: id }),
    );
    expect(silenced).toMatchObject([{ rule: 'one-failure-kills', silenced: 'It must die fast.' }]);
    expect(problems).toMatchObject([{ file: 'k8s/cut.yaml', line: 2 }]);
    expect(stderr).toContain('k8s/cut.yaml');
    expect(status).toBe(2);
  });

  it('prints SARIF and JUnit', async () => {
    const [sarif, junit] = await Promise.all(
      ['sarif', 'junit'].map((format) => audit(['-o', format, '--fail-on', 'warning'])),
    );
    const [{ results, tool }] = JSON.parse(sarif.stdout).runs;
    expect(results[0].locations[0].physicalLocation.artifactLocation.uri).toBe('k8s/touchy.yaml');
    expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(
      results.map(({ ruleId }) => ruleId),
    );
    expect(junit.stdout).toMatch(/<testsuites [^>]*failures="1" errors="0" skipped="1"/);
  });

  it('gives the demo no locations, and no fix but the remedy of a verdict', async () => {
    const { containers, findings } = JSON.parse((await runCli(['audit', '-o', 'json', '--demo']).ended).stdout);
    expect(findings.filter(({ location }) => location)).toEqual([]);
    const offered = findings.filter(({ inTriage, fix }) => inTriage && fix);
    const remedyOf = ({ containerId }) => containers.find(({ id }) => id === containerId).verdict.remedy.probes;
    expect(offered).not.toEqual([]);
    expect(offered.map(({ fix }) => fix.probes)).toEqual(offered.map(remedyOf));
  });

  it('ranks first what a dump shows to do harm', async () => {
    const { stdout, status } = await runCli(['audit', '-o', 'json', '-f', RECORDING]).ended;
    expect(JSON.parse(stdout).findings[0]).toMatchObject({ severity: 'critical', evidence: expect.any(String) });
    expect(status).toBe(1);
  });
});
