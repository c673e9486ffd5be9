import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { freePort } from '../../scripts/free-port';
import { tempTree } from '../../scripts/temp-tree';
import { onTestFinished } from '../../scripts/test-cleanup';
import { Probedeck } from '../support/probedeck';
import { listen, runCli } from './fixtures';

const PATIENTLY = { timeout: 30_000 };

function kubeconfig(port, token = 'first') {
  return `
current-context: prod
contexts: [{name: prod, context: {cluster: prod, user: me}}]
clusters: [{name: prod, cluster: {server: "http://127.0.0.1:${port}"}}]
users: [{name: me, user: {token: ${token}}}]`;
}

async function serveCluster(port) {
  const path = join(tempTree({ config: kubeconfig(port) }), 'config');
  const probedeck = await Probedeck.start(['--kubeconfig', path], { unsynced: true });
  onTestFinished(() => probedeck.stop());
  const complaints = () => probedeck.output.split('\n').filter((line) => line && !line.includes(probedeck.url));
  return { probedeck, path, complaints };
}

describe('a start that cannot succeed', () => {
  const files = { broken: 'users: [token: "hunter2', config: kubeconfig(1) };

  it.each([
    [['--kubeconfig', 'broken'], /^Cannot read the kubeconfig \S+broken: line 1: [^\n]+\.\n$/],
    [['--kubeconfig', 'absent'], /^Cannot read the kubeconfig \S+absent: there is no such file\.\n$/],
    [['--kubeconfig', 'config', '--context', 'prd'], /^The kubeconfig has no context "prd": .*it has prod\)\.\n$/],
    [[], /^There is no kubeconfig at .*--demo\.\n$/],
    [['-f', 'absent'], /^Cannot read absent: there is no such file\.\n$/],
    [['-f', '-'], /^There is no pod or workload in standard input\.\n$/],
    [['--port', 'http'], /^error: .*The port must be a number from 0 to 65535\.\n$/],
  ])('says why in one line and exits with 2, given %j', async (flags, sentence) => {
    const { ended } = runCli(flags, { files });
    expect(await ended).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(sentence) });
  });

  it('says why in JSON if asked to, rather than log a token', async () => {
    const { status, stdout, stderr } = await runCli(['--demo', '--port', '0', '--log-format', 'json']).ended;
    expect([status, stderr]).toEqual([2, '']);
    expect(JSON.parse(stdout)).toMatchObject({ level: 'error', msg: expect.stringContaining('PROBEDECK_TOKEN') });
  });

  it('says that the port is busy, and exits with 2', async () => {
    const port = await listen();
    expect(await runCli(['--demo', '--port', String(port)]).ended).toEqual({
      status: 2,
      stdout: '',
      stderr: `Port ${port} is in use: stop what is using it, or choose another with --port.\n`,
    });
  });
});

describe('a cluster that cannot be read yet', () => {
  it('is called unreachable in one sentence, while the dashboard is served', async () => {
    const port = await freePort();
    const { probedeck, complaints } = await serveCluster(port);
    const problem = `Cannot reach the cluster "prod" at http://127.0.0.1:${port}: the connection is refused.`;
    await expect.poll(complaints, PATIENTLY).toEqual([problem]);
    expect((await probedeck.api('status')).body.source).toMatchObject({ state: 'connecting', problem });
    expect((await fetch(`${probedeck.origin}/readyz`)).status).toBe(503);
  });

  it('is tried again and again, with one sentence for all the tries', async () => {
    let tries = 0;
    const { complaints } = await serveCluster(await listen(({ socket }) => (tries++, socket.destroy())));
    await expect.poll(() => tries, PATIENTLY).toBeGreaterThan(3);
    expect(complaints()).toEqual([expect.stringMatching(/^Cannot reach the cluster .*the connection was lost\.$/)]);
  });

  it('is said in one sentence to need a new login, which is picked up without a restart', async () => {
    const tokens = [];
    const port = await listen(({ headers }, response) => {
      tokens.push(headers.authorization);
      response.writeHead(401).end();
    });
    const { path, complaints } = await serveCluster(port);
    await expect.poll(() => tokens, PATIENTLY).toContain('Bearer first');
    writeFileSync(path, kubeconfig(port, 'second'));
    await expect.poll(() => tokens, PATIENTLY).toContain('Bearer second');
    expect(complaints()).toEqual(['The login for "prod" has expired or is not valid: log in again.']);
  });
});
