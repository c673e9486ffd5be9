import { describe, expect, it } from 'vitest';
import type { ProbeTest } from '../../lib/model/probe/probe-test';
import { HTTP_PROBE, readerRole } from '../support/manifests';
import { eventually, refusal, single, startProbedeck, useNamespace, useProbedeck } from './fixtures';
import { lab } from './shared-lab';

/** Answers each path in its own way, and logs what it was sent. */
const SERVER = `
require('http').createServer((request, response) => {
  console.log(JSON.stringify([request.url, request.headers]));
  const status = (code, message) => response.writeHead(code, { 'content-type': 'application/json' }).end(JSON.stringify({ kind: 'Status', message }));
  if (request.url === '/busy') response.writeHead(503).end('private-body');
  else if (request.url === '/like-an-api-server') status(401, 'Unauthorized');
  else if (request.url !== '/silent') response.end('private-body');
}).listen(8080, process.env.POD_IP);`;

/** /hops/N redirects N times, and /to/LOCATION once, with the Host header and the pod's address filled in. */
const REDIRECTING_SERVER = `
const { POD_IP } = process.env;
for (const port of [8080, 8081, 8082]) require('http').createServer(({ url, headers: { host } }, response) => {
  const [, route, argument] = url.split('/');
  const redirect = (location) => response.writeHead(302, { location }).end();
  if (route === 'hops' && argument > 0) redirect('/hops/' + (argument - 1));
  else if (route === 'to') redirect(Buffer.from(argument, 'hex').toString().replace('HOSTNAME', host.split(':')[0]).replace('HOST', host).replace('POD_IP', POD_IP));
  else response.writeHead(route === 'hops' ? 200 : port === 8081 ? 500 : 404).end();
}).listen(port, POD_IP);`;

/** It fills its own queue of connections and freezes. The kernel then drops packets to 8080, as a firewall does. */
const DROPPING_SERVER = `
const net = require('net'), host = process.env.POD_IP;
net.createServer().listen({ port: 8080, host, backlog: 1 }, () => {
  for (let count = 0; count < 3; count++) net.connect(8080, host);
  process.nextTick(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));
});`;

/** As in a deadlock, the kernel accepts connections and the process reads none. */
const FROZEN_SERVER = `
require('net').createServer().listen(8080, process.env.POD_IP, () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));`;

const QUICK_PROBE = { httpGet: { port: 8080 }, periodSeconds: 1 };
const HEADERS = [
  { name: 'X-Tenant', value: 'blue' },
  { name: 'Authorization', value: 'Bearer of-the-probe' },
];
const ports = [8080, 8081].map((containerPort) => ({ containerPort }));
const readinessProbe = {
  httpGet: { port: 8080, path: '/ready?token=hunter2hunter2', httpHeaders: HEADERS },
  periodSeconds: 1,
};

const namespace = useNamespace('probe-tests', [
  ...readerRole('viewer'),
  single('varied', {
    command: [process.execPath, '-e', SERVER],
    ports,
    readinessProbe,
    livenessProbe: { tcpSocket: { port: 8080 }, failureThreshold: 30 },
  }),
  single('redirecting', {
    command: [process.execPath, '-e', REDIRECTING_SERVER],
    ports,
    readinessProbe: { httpGet: { port: 8080, path: '/hops/9' }, periodSeconds: 1 },
    livenessProbe: { httpGet: { port: 8080, path: '/hops/10' }, periodSeconds: 2, failureThreshold: 1000 },
  }),
  single('dropping', { command: [process.execPath, '-e', DROPPING_SERVER], ports, readinessProbe: QUICK_PROBE }),
  single('frozen', { command: [process.execPath, '-e', FROZEN_SERVER], readinessProbe: QUICK_PROBE }),
  single('hung-tls', {
    env: { PROTOCOL: 'https', HANG_AFTER_MS: '0' },
    readinessProbe: { httpGet: { port: 8080, scheme: 'HTTPS' }, periodSeconds: 1 },
  }),
  single('ending', {
    env: { HANG_AFTER_MS: '0', CRASH_AFTER_MS: '8000' },
    readinessProbe: { ...QUICK_PROBE, initialDelaySeconds: 3 },
  }),
  single('grpc', { env: { PROTOCOL: 'grpc' }, readinessProbe: { grpc: { port: 8080 }, periodSeconds: 1 } }),
  single('hung', { env: { HANG_AFTER_MS: '0' }, readinessProbe: { ...HTTP_PROBE, timeoutSeconds: 1 } }),
  single('backing-off', { env: { CRASH_AFTER_MS: '4000' }, readinessProbe: { ...HTTP_PROBE, initialDelaySeconds: 3 } }),
]);
const probedeck = useProbedeck(['-n', namespace.name]);

async function begin(name: string, request: object, server = probedeck) {
  const { id } = await server.container(namespace.name, name, {
    until: ({ pods, verdict }) => pods.ready > 0 || verdict,
  });
  return { id, ...(await server.api(`containers/${id}/tests`, { probe: 'readiness', route: 'proxy', ...request })) };
}

async function run(name: string, request: object = {}, until = ({ state }: ProbeTest) => /done|failed/.test(state)) {
  const { id, body } = await begin(name, request);
  const latest = async () =>
    (await probedeck.api(`containers/${id}/tests`)).body.tests.find((test: { id: string }) => test.id === body.id);
  await eventually(async () => expect(await latest()).toSatisfy(until));
  return latest();
}

const resultsOf = ({ samples }: { samples: { result: string; status: number | null }[] }) => [
  ...new Set(samples.map(({ result, status }) => status ?? result)),
];

/** Until its probe times out, the server may not be listening yet. */
const timingOut = (name: string) =>
  probedeck.container(namespace.name, name, {
    until: ({ failures }) => failures.some(({ kind }) => kind === 'timeout'),
  });

describe.concurrent('a probe test through pods/proxy', () => {
  it('says nothing about an app whose port drops packets, though another port would refuse them', async () => {
    await timingOut('dropping');
    expect(await run('dropping')).toMatchObject({
      state: 'failed',
      samples: [],
      note: expect.stringMatching(/could not connect to port 8080 .* says nothing about the app/),
    });
    expect((await probedeck.container(namespace.name, 'dropping')).verdict?.cause).not.toBe('hang');
  });

  it.each(['frozen', 'hung-tls'])('believes the silence of the %s app', async (name) => {
    await timingOut(name);
    expect(await run(name)).toMatchObject({ state: 'done', samples: [{ result: 'silent' }] });
  });

  it('follows as many redirects as the kubelet does, and only within its limits', async () => {
    await eventually(async () =>
      expect(await namespace.kubectl('get', 'events')).toMatch(/Liveness probe failed.*stopped after 10 redirects/),
    );
    await namespace.kubectl('wait', 'deployment/redirecting', '--for=condition=Available');
    expect(resultsOf(await run('redirecting', { probe: 'liveness' }))).toEqual(['too-many-redirects']);

    const to = (location: string) => `/to/${Buffer.from(location).toString('hex')}`;
    for (const [path, outcome, target, followed] of [
      ['/hops/9', 200, /^\/hops\/0$/, true],
      [to('/missing?code=private'), 404, /^\/missing$/, true],
      [to('../missing'), 404, /^\/missing$/, true],
      [to('http://HOST/missing'), 404, /^\/missing$/, true],
      [to('http://POD_IP:8080/missing'), 404, /^\/missing$/, true],
      [to('http://POD_IP:8081/'), 500, /^http:\/\/198\..*:8081\/$/, true],
      [to('http://HOSTNAME:8081/'), 500, /^http:\/\/198\..*:8081\/$/, true],
      [to('https://HOST/'), 'tls', /^https:\/\/198\..*:8080\/$/, true],
      [to('http://ada:private@login.invalid/in'), 302, /^http:\/\/login.invalid\/in$/, false],
      [to('https://HOSTNAME/'), 'redirect-not-followed', /^https:\/\/198[.\d]+\/$/, false],
      [to('http://POD_IP:8082/'), 'redirect-not-followed', /:8082/, false],
      [to('/../../secrets'), 'redirect-not-followed', /unreadable/, false],
      [to('a%252f..%252fb'), 'redirect-not-followed', /a%252f/, false],
    ] as const) {
      const [sample] = (await run('redirecting', { path }, ({ samples }) => samples.length > 0)).samples;
      expect([sample.status ?? sample.result, sample.redirect]).toEqual([
        outcome,
        { to: expect.stringMatching(target), followed },
      ]);
    }
  });

  it('tells a hung app from a slow one, and withdraws the timeout button', async () => {
    await probedeck.container(namespace.name, 'hung', {
      until: ({ verdict }) => verdict?.cause === 'timeout' && verdict.remedy,
    });
    expect(await run('hung')).toMatchObject({ state: 'done', samples: [{ result: 'silent' }] });
    const { verdict } = await probedeck.container(namespace.name, 'hung', {
      until: ({ verdict }) => verdict?.cause === 'hang',
    });
    expect(verdict!.remedy).toBeNull();
  });

  it('reports a request that was still waiting when the container ended', async () => {
    const test = await run('ending', {}, ({ state, samples }) => state === 'failed' || samples.length > 0);
    expect(resultsOf(test)).toEqual(['interrupted']);
  });

  it('waits out a back-off', async () => {
    const { id } = await probedeck.container(namespace.name, 'backing-off');
    const state = async () => (await probedeck.api(`containers/${id}`)).body.podList[0]?.state;
    await eventually(async () => expect(await state()).toBe('CrashLoopBackOff'));
    const test = await run('backing-off');
    expect(test.state).toBe('done');
    expect(resultsOf(test)).toContain(200);
  });

  it("reports the app's own answers, and nothing of their bodies", async () => {
    const own = await run('varied');
    expect(own).toMatchObject({
      asProbed: true,
      endpoint: { path: '/ready?token=[masked]' },
      note: expect.stringMatching(/API server's address as the Host header.*Authorization/),
    });
    expect(resultsOf(own)).toEqual([200]);
    expect(resultsOf(await run('varied', { path: '/busy' }))).toEqual([503]);
    expect(resultsOf(await run('varied', { path: '/like-an-api-server' }))).toEqual([401]);
    expect(resultsOf(await run('varied', { scheme: 'HTTPS' }))).toEqual(['tls']);
    expect(resultsOf(await run('varied', { port: 8081 }))).toEqual(['refused']);

    const { id } = await probedeck.container(namespace.name, 'varied');
    expect(JSON.stringify(await probedeck.api(`containers/${id}/tests`))).not.toMatch(/private-body|hunter2/);
    const received = (await namespace.kubectl('logs', 'deployment/varied'))
      .split('\n')
      .filter((line) => line.includes('probedeck'));
    expect(received[0]).toMatch(/^\["\/ready\?token=hunter2hunter2".*"x-tenant":"blue"/);
    expect(received[0]).toContain(`"host":"127.0.0.1:${lab.port}"`);
    expect(received.join()).not.toMatch(/authorization/i);
  });

  it('does not take a server that is not HTTP/1 for one that wants TLS', async () => {
    expect(resultsOf(await run('grpc', { path: '/' }))).toEqual(['not-http']);
  });

  it.each([
    [{ httpGet: { protocol: 'HTTP2' } }, 'httpGet.protocol'],
    [{ httpGet: null, grpc: { port: 8080, mode: 'TLS' } }, 'grpc.mode'],
  ])('leaves it to the cluster, which is too old here, to judge %j', async (readiness, field) => {
    const { id } = await probedeck.container(namespace.name, 'hung');
    const reply = await probedeck.api('changes', { containerId: id, probes: { readiness }, dryRun: true });
    expect(reply).toMatchObject(refusal(422, 'rejected'));
    expect(reply.body.error.message).toContain(field);
  });

  it.each([
    [{ path: '/../../secrets' }, '. or ..'],
    [{ path: '/%2e%2E/x' }, '. or ..'],
    [{ path: '/%252e%252e/x' }, '. or ..'],
    [{ path: '//x' }, '//'],
    [{ port: 22 }, 'declares 8080 and 8081'],
    [{ pod: 'another-pod' }, 'no running pod'],
    [{ probe: 'liveness' }, 'cannot go through pods/proxy'],
    [{ probe: 'startup' }, 'has no startup probe'],
  ])('refuses %j', async (request, why) => {
    const reply = await begin('varied', request);
    expect(reply).toMatchObject(refusal(422, 'cannot-test'));
    expect(reply.body.error.message).toContain(why);
  });
});

it('is off under --read-only, and for a user without pods/proxy', async () => {
  const readOnly = await startProbedeck(['--kubeconfig', lab.kubeconfig(), '--read-only']);
  expect(await begin('varied', {}, readOnly)).toMatchObject(refusal(403, 'read-only'));
  const viewer = await startProbedeck(['--kubeconfig', lab.kubeconfig('viewer'), '-n', namespace.name]);
  const { id, ...reply } = await begin('varied', {}, viewer);
  expect(reply).toMatchObject(refusal(403, 'forbidden'));
  expect((await viewer.api(`containers/${id}/tests`)).body.access.reason).toContain('pods/proxy');
});

it("does not take the API server's failure for the app's, and shows results without it", async () => {
  const withoutCachedAccess = await startProbedeck(['--kubeconfig', lab.kubeconfig(), '-n', namespace.name]);
  await withoutCachedAccess.container(namespace.name, 'varied');
  const { id } = await begin('varied', { path: '/silent' });
  await lab.offline();
  try {
    await expect
      .poll(async () => (await probedeck.api(`containers/${id}/tests`)).body.tests[0])
      .toMatchObject({ state: 'failed', samples: [], note: expect.stringContaining('Cannot reach the cluster') });
    const { body } = await withoutCachedAccess.api(`containers/${id}/tests`);
    const access = { allowed: false, reason: expect.stringContaining('Cannot reach the cluster') };
    expect(body).toEqual({ access, routes: null, tests: [] });
  } finally {
    await lab.online();
  }
});
