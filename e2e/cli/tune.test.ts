import { describe, expect, it } from 'vitest';
import { app, HTTP_PROBE, workload } from '../support/manifests';
import { RECORDING, runCli } from './fixtures';

describe('probedeck tune', () => {
  it('recommends for a container in trouble what Triage does, or nothing', async () => {
    const [tuned, triaged] = await Promise.all(
      ['tune', 'triage'].map(
        async (command) => JSON.parse((await runCli([command, '-o', 'json', '-f', RECORDING]).ended).stdout).containers,
      ),
    );
    const recommended = tuned.filter(({ inTriage, recommended }) => inTriage && recommended);
    expect(recommended.length).toBeGreaterThan(1);
    for (const {
      containerId,
      recommended: { probes },
    } of recommended)
      expect(triaged.find(({ id }) => id === containerId).verdict.remedy.probes).toEqual(probes);
  });

  it('has something to recommend for a healthy container of the demo', async () => {
    const { containers } = JSON.parse((await runCli(['tune', '-o', 'json', '--demo']).ended).stdout);
    expect(containers.filter(({ inTriage, recommended }) => !inTriage && recommended)).toMatchObject([
      { recommended: { probes: { startup: {} } } },
    ]);
  });

  it('knows nothing of a manifest, and keeps its text from running in a spreadsheet', async () => {
    const containers = [app({ name: '\t@SUM(1,2)', livenessProbe: HTTP_PROBE })];
    const files = { 'web.json': JSON.stringify(workload('Deployment', '=cmd|"x"', { containers })) };
    const { status, stdout } = await runCli(['tune', '-o', 'csv', '-f', 'web.json'], { files }).ended;
    expect(status).toBe(0);
    expect(stdout.split('\n')[1]).toContain(`,Deployment,"'=cmd|""x""","'@SUM(1,2)",unknown,`);
  });

  it.each([
    ['has no history', {}, 'There is no history in data'],
    [
      'has a damaged one',
      { 'data/probedeck.sqlite': 'not a database'.repeat(99) },
      'Cannot read the history in data/probedeck.sqlite',
    ],
  ])('fails for a folder that %s', async (_, files, message) => {
    const { status, stderr } = await runCli(['tune', '--demo', '--data-dir', 'data'], { files }).ended;
    expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});
