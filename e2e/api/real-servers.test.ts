import { spawnSync } from 'node:child_process';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { judge, subjectOf } from '../accuracy/judge';
import { apply, breakServer, readServerCases, REAL_SERVERS, triageOf } from '../accuracy/real-servers';
import { Probedeck } from '../support/probedeck';
import { lab } from './shared-lab';

const PROGRAMS = ['nginx', 'redis-server', 'gunicorn', 'psql'];
/** Those that show their fault soon. `npm run bench:triage` runs them all. */
const QUICK = [
  'missing-secret',
  'init-loop',
  'nginx-bad-config',
  'nginx-tls-port',
  'redis-noauth',
  'redis-loading',
  'shared-db',
];

const missing = PROGRAMS.filter((program) => spawnSync('sh', ['-c', `command -v ${program}`]).status !== 0);
if (missing.length > 0) console.warn(`Skipped: the tests of real servers need ${missing.join(', ')} on PATH.`);
const servers = (await readServerCases(REAL_SERVERS)).filter(({ name }) => QUICK.includes(name));

describe.skipIf(missing.length > 0 && !process.env.CI)('triage of real servers', () => {
  let probedeck;
  beforeAll(async () => {
    probedeck = await Probedeck.start(['--kubeconfig', lab.kubeconfig(), '-n', QUICK.join()]);
    await Promise.all(servers.map((server) => breakServer(lab, probedeck, server)));
  });
  afterAll(async () => {
    await probedeck?.stop();
    await lab.kubectl(['delete', 'namespace', ...QUICK, '--wait=false', '--ignore-not-found']);
  });

  it.each(servers)('is right about $name', async (server) => {
    await expect
      .poll(async () => judge(server, await triageOf(probedeck, server.name)), { timeout: 150_000 })
      .toMatchObject({ right: true, wronglyConfirmed: false, uselessButton: false });
  });

  it('puts the database first, with the name of the variable that broke it and the line that says how', async () => {
    await expect.poll(async () => (await triageOf(probedeck, 'shared-db')).incidents[0]?.containerIds).toHaveLength(4);
    const { incidents, containers } = await triageOf(probedeck, 'shared-db');
    expect(incidents).toMatchObject([
      { root: { name: 'postgres' }, rootContainers: 1, changes: ['env variable BREAK added'] },
    ]);
    expect(JSON.stringify([incidents, containers])).not.toContain('max_conections=200');
    expect(containers.filter(({ verdict }) => verdict.remedy)).toEqual([]);
    await expect
      .poll(async () => (await probedeck.api(`containers/${incidents[0].containerIds[0]}`)).body.verdict.quote)
      .toContain('unrecognized configuration parameter');
  });

  it("takes an action's request as it is, and nginx then passes", async () => {
    const server = servers.find(({ name }) => name === 'nginx-tls-port');
    const { id } = await apply(probedeck, subjectOf(server, await triageOf(probedeck, server.name)).verdict.actions[0]);
    await expect.poll(async () => (await probedeck.api(`changes/${id}`)).body.state).toBe('watching');
  });
});
