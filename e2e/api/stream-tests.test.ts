import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import type { ProbeTest } from '../../lib/model/probe/probe-test';
import { readerRole } from '../support/manifests';
import { deadUrl } from '../support/prometheus';
import { startConnectProxy } from './connect-proxy';
import { eventually, kubeconfigFlags, refusal, single, startProbedeck, useNamespace, useProbedeck } from './fixtures';
import { lab, LAB_AUTHORITY } from './shared-lab';

/** Lets in only the right Host and Authorization, and redirects once. */
const GUARDED_SERVER = `
require('http').createServer(({ url, headers: { host, authorization } }, response) => {
  const status = host !== 'shop.example' ? 400 : authorization !== 'Bearer of-the-probe' ? 401 : url === '/' ? 302 : 200;
  response.writeHead(status, { location: '/next' }).end();
}).listen(8080, process.env.POD_IP);`;

/** A child fills its own queue of connections and freezes, so the pod's address drops packets as a firewall does. */
const FIREWALLED_SERVER = `
require('http').createServer((_, response) => response.end()).listen(8126, '127.0.0.1');
require('child_process').spawn(process.execPath, ['-e', \`
  const net = require('net'), host = process.env.POD_IP;
  net.createServer().listen({ port: 8126, host, backlog: 1 }, () => {
    for (let count = 0; count < 3; count++) net.connect(8126, host);
    process.nextTick(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));
  });\`]);`;

const SECRET = 'hunter2hunter2';
const httpHeaders = [
  { name: 'Host', value: 'shop.example' },
  { name: 'Authorization', value: 'Bearer of-the-probe' },
];
const ports = [8080, 8124].map((containerPort) => ({ containerPort }));
const probed = (name: string, handler: object, fields: object = {}) =>
  single(name, { ports, readinessProbe: { ...handler, periodSeconds: 2 }, ...fields });
const shell = (script: string, ...args: string[]) => ({ exec: { command: ['sh', '-c', script, ...args] } });
const GRPC = { grpc: { port: 8080 } };

const [role, binding] = readerRole('editor');
const namespace = useNamespace('stream-tests', [
  {
    ...role,
    rules: [
      ...(role!.rules as object[]),
      { apiGroups: [''], resources: ['pods/portforward'], verbs: ['get', 'create'] },
      { apiGroups: [''], resources: ['pods/exec'], verbs: ['get'] },
    ],
  },
  binding!,
  probed('tcp', { tcpSocket: { port: 8080 } }),
  // On a busy machine, the kubelet can take over a second to be refused, and then reports a timeout.
  probed(
    'local',
    { httpGet: { port: 8124, path: '/healthz' }, timeoutSeconds: 10 },
    { env: { BIND: '127.0.0.1', PORT: '8124' } },
  ),
  probed('closed', { httpGet: { port: 8124 } }),
  probed('firewalled', { httpGet: { port: 8126 } }, { command: [process.execPath, '-e', FIREWALLED_SERVER] }),
  probed('guarded', { httpGet: { port: 8080, httpHeaders } }, { command: [process.execPath, '-e', GUARDED_SERVER] }),
  probed('tls', { httpGet: { port: 8080, path: '/healthz', scheme: 'HTTPS' } }, { env: { PROTOCOL: 'https' } }),
  probed('not-serving', GRPC, { env: { PROTOCOL: 'grpc', STATUS: '503' } }),
  probed('no-health-service', GRPC, { env: { PROTOCOL: 'grpc-bare' } }),
  probed('not-grpc', GRPC),
  probed('hung-grpc', GRPC, { env: { PROTOCOL: 'grpc', HANG_AFTER_MS: '0' } }),
  probed('talkative', shell('echo "$0 $1 $DB_PASSWORD"; seq 100000; exit 3', '$(ROLE)', '$$(ROLE) & é'), {
    env: { ROLE: 'primary', DB_PASSWORD: SECRET },
  }),
  probed('expands-secret', shell('true', '$(DB_PASSWORD)'), { env: { DB_PASSWORD: SECRET } }),
  probed('no-program', { exec: { command: ['no-such-program', `--password=${SECRET}`] } }),
  probed('hung-command', shell('sleep 600')),
]);
const probedeck = useProbedeck(['-n', namespace.name]);

async function begin(name: string, request: object = {}, server = probedeck) {
  // The kubelet has met the app as it is, and not as it starts.
  const { id } = await server.container(namespace.name, name, {
    until: ({ pods, failures }) =>
      pods.ready > 0 || failures.some(({ kind, count }) => kind !== 'refused' || count > 4),
  });
  return { id, ...(await server.api(`containers/${id}/tests`, { probe: 'readiness', ...request })) };
}

async function run(name: string, request: object = {}, server = probedeck): Promise<ProbeTest> {
  const { id, body } = await begin(name, request, server);
  return eventually(async () => {
    const { tests } = (await server.api(`containers/${id}/tests`)).body;
    const test = tests.find((each: ProbeTest) => each.id === body.id);
    expect(test.state).toMatch(/done|failed/);
    return test;
  });
}

const resultsOf = ({ samples }: ProbeTest) => [
  ...new Set(samples.map(({ result, status, grpcStatus, exitCode }) => status ?? grpcStatus ?? exitCode ?? result)),
];

describe.concurrent('a probe test', () => {
  it('says nothing of a TCP port but whether it is open, and starts once for a double click', async () => {
    await begin('tcp', { probe: 'startup' });
    const [first, second] = await Promise.all([begin('tcp'), begin('tcp')]);
    expect(second.body.id).toBe(first.body.id);
    const test = await run('tcp');
    expect(test).toMatchObject({ id: first.body.id, route: 'portforward', note: expect.stringContaining('loopback') });
    expect(resultsOf(test)).toEqual(['open']);
    // Another pod listens on this port of its own loopback.
    await begin('local', { probe: 'startup' });
    expect(resultsOf(await run('tcp', { port: 8124 }))).toEqual(['refused']);
  });

  it("goes on to the loopback when the pod's address refuses, which confirms that the app listens there", async () => {
    const test = await run('local');
    expect(test).toMatchObject({ route: 'portforward', note: expect.stringMatching(/IP address refused.*loopback/) });
    expect(resultsOf(test)).toEqual([200]);
    const { verdict } = await probedeck.container(namespace.name, 'local', {
      until: ({ verdict }) => verdict?.confidence === 'confirmed',
    });
    expect(verdict).toMatchObject({ cause: 'bound-to-localhost', remedy: null });
  });

  it("goes on to the loopback when the API server's packets are dropped", async () => {
    await probedeck.container(namespace.name, 'firewalled', {
      until: ({ failures }) => failures.some(({ kind }) => kind === 'timeout'),
    });
    const test = await run('firewalled');
    expect([test.route, ...resultsOf(test)]).toEqual(['portforward', 200]);
  });

  it("keeps the first route's result when the second is refused too", async () => {
    const test = await run('closed');
    expect([test.route, ...resultsOf(test)]).toEqual(['proxy', 'refused']);
  });

  it("sends the probe's Host and Authorization headers, also after a redirect", async () => {
    expect(resultsOf(await run('guarded'))).toEqual([200]);
    expect(resultsOf(await run('guarded', { route: 'proxy' }))).toEqual([400]);
  });

  it.each([
    ['not-serving', [{}, 'NOT_SERVING'], [{ path: '/' }, 'not-http']],
    ['no-health-service', [{}, 'UNIMPLEMENTED'], [{ port: 8124 }, 'refused']],
    ['not-grpc', [{}, 'not-grpc'], [{ path: '/', scheme: 'HTTPS' }, 'tls']],
    ['tls', [{}, 200], [{ scheme: 'HTTP' }, 'reset']],
    ['hung-grpc', [{}, 'silent']],
  ])('reports what %s responds through port-forwarding', async (name, ...cases) => {
    for (const [request, result] of cases as [object, unknown][])
      expect(resultsOf(await run(name, { route: 'portforward', ...request }))).toEqual([result]);
  });

  it("runs the probe's own command once confirmed, and keeps the masked start of its output", async () => {
    const asked = await begin('talkative');
    expect(asked).toMatchObject(refusal(428, 'confirmation-required'));
    expect(asked.body.error.exec).toMatchObject({ command: expect.stringContaining('$(ROLE)'), holdsSecret: false });
    expect(await begin('talkative', { confirm: true, command: ['id'] })).toMatchObject(refusal(400, 'bad-request'));
    expect((await probedeck.api(`containers/${asked.id}/tests`)).body.tests).toEqual([]);

    const test = await run('talkative', { confirm: true });
    expect(resultsOf(test)).toEqual([3]);
    expect(test.output).toMatch(/^\[masked\] \$\(ROLE\) & é \[masked\]\n1\n2\n/);
    expect(test.output!.length).toBeLessThanOrEqual(2000);
  });

  it("does not put a secret variable into the request's URL", async () => {
    const reply = await begin('expands-secret', { confirm: true });
    expect(reply).toMatchObject(refusal(422, 'cannot-test'));
    expect(reply.body.error.message).toContain('$(DB_PASSWORD)');
  });

  it('reports a program that is missing', async () => {
    const { exec } = (await begin('no-program')).body.error;
    expect(exec).toMatchObject({ command: expect.not.stringContaining(SECRET), holdsSecret: true });
    const test = await run('no-program', { confirm: true });
    expect([...resultsOf(test), test.output]).toEqual(['cannot-run', expect.stringContaining('not found in $PATH')]);
  });

  it('runs a command that hangs only once', async () => {
    expect(await run('hung-command', { confirm: true })).toMatchObject({
      samples: [{ result: 'silent' }],
      note: expect.stringContaining('may still be running'),
    });
  });
});

it('stores tests, and no secret or output of theirs', () => {
  const files = readdirSync(probedeck.home, { recursive: true, encoding: 'utf8' }).filter((name) =>
    name.includes('.sqlite'),
  );
  const stored = files.map((name) => readFileSync(join(probedeck.home, name), 'latin1')).join();
  expect(stored).toContain('no-such-program');
  expect(stored).not.toContain(String.raw`99\n100\n101`);
  expect(stored + probedeck.output).not.toMatch(new RegExp(`${SECRET}|of-the-probe`));
});

it("opens its streams through a kubeconfig's proxy-url", async () => {
  // Nothing listens at this address, so only the proxy can reach the cluster.
  const cluster = {
    server: (await deadUrl()).replace('http:', 'https:'),
    'certificate-authority': LAB_AUTHORITY,
    'proxy-url': (await startConnectProxy()).url,
  };
  const proxied = await startProbedeck([...kubeconfigFlags({ cluster }), '-n', namespace.name]);
  const tests = await Promise.all([run('not-serving', {}, proxied), run('talkative', { confirm: true }, proxied)]);
  expect(tests.map(resultsOf)).toEqual([['NOT_SERVING'], [3]]);
});

it('uses only the routes that the user may take, and none under --read-only', async () => {
  const editor = await startProbedeck(['--kubeconfig', lab.kubeconfig('editor'), '-n', namespace.name]);
  const test = await run('tls', {}, editor);
  expect([test.route, ...resultsOf(test)]).toEqual(['portforward', 200]);
  const denied = await begin('talkative', { confirm: true }, editor);
  expect(denied).toMatchObject(refusal(403, 'forbidden'));
  expect(denied.body.error.message).toContain('create and get pods/exec');

  const readOnly = await startProbedeck(['--kubeconfig', lab.kubeconfig(), '-n', namespace.name, '--read-only']);
  for (const name of ['talkative', 'tcp'])
    expect(await begin(name, { confirm: true }, readOnly)).toMatchObject(refusal(403, 'read-only'));
});
