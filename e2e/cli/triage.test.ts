import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { workload } from '../support/manifests';
import { deadUrl } from '../support/prometheus';
import { RECORDING, runCli } from './fixtures';

describe('probedeck triage', () => {
  it('prints a line for each container in trouble, worst first', async () => {
    const { status, stdout } = await runCli(['triage', '-f', RECORDING]).ended;
    expect(status).toBe(0);
    expect(stdout).toMatch(/^NAMESPACE +CONTAINER +TROUBLE/);
    expect(stdout).toMatch(
      /checkout\/app +restarting +\d+ +timeout +likely +Raise timeout 1 s → 3 s[^]*mailer\/app +unchecked/,
    );
    expect(stdout).not.toContain('storefront');
  });

  it('finds an incident, a bad release and two probe faults in the demo', async () => {
    const { containers } = JSON.parse((await runCli(['triage', '-o', 'json', '--demo']).ended).stdout);
    const found = containers.map(({ workload, verdict }) => [workload.name, verdict.cause, verdict.actions[0]?.kind]);
    expect(found.sort()).toEqual([
      ['accounts', 'dependency', undefined],
      ['cart', 'crash', 'rollback'],
      ['catalog', 'slow-start', 'probes'],
      ['checkout', 'timeout', 'probes'],
      ['orders', 'dependency', undefined],
      ['payments', 'dependency', undefined],
      ['postgres', 'oom', 'resources'],
    ]);
  });

  it('prints whole JSON for a dump on standard input', async () => {
    const { stdout } = await runCli(['triage', '-o', 'json', '-f', '-'], { input: readFileSync(RECORDING) }).ended;
    const { containers } = JSON.parse(stdout);
    expect(containers).toHaveLength(18);
    expect(containers.find(({ workload }) => workload.name === 'cart').verdict).toMatchObject({
      cause: 'wrong-port',
      remedy: { probes: { liveness: { httpGet: { port: 'http' } } } },
    });
  });

  it('says so when nothing is wrong', async () => {
    const files = { 'web.json': JSON.stringify(workload('Deployment', 'web')) };
    expect(await runCli(['triage', '-f', 'web.json'], { files }).ended).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('none is restarting'),
    });
  });

  it('exits with 2 and one sentence when the cluster cannot be reached', async () => {
    const config = JSON.stringify({
      'current-context': 'far',
      clusters: [{ name: 'far', cluster: { server: await deadUrl() } }],
      users: [{ name: 'me', user: {} }],
      contexts: [{ name: 'far', context: { cluster: 'far', user: 'me' } }],
    });
    expect(await runCli(['triage', '--kubeconfig', 'config'], { files: { config } }).ended).toEqual({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(/^Cannot reach the cluster "far".*\.\n$/),
    });
  });
});
