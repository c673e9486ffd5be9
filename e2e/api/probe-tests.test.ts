import { describe, expect, it } from 'vitest';
import { HTTP_PROBE, readerRole } from '../support/manifests';
import { eventually, refusal, single, startProbedeck, useNamespace, useProbedeck } from './fixtures';
import { lab } from './shared-lab';

/** Answers each path in its own way, and logs what it was sent. */
const SERVER = `
require('http').createServer((request, response) => {
  console.log(JSON.stringify([request.url, request.headers]));
  const status = (code, message) => response.writeHead(code, { 'content-type': 'application/json' }).end(JSON.stringify({ kind: 'Status', message }));
  if (request.url === '/moved') response.writeHead(302, { location: '/followed' }).end();
  else if (request.url === '/busy') response.writeHead(503).end('private-body');
  else if (request.url === '/like-an-api-server') status(401, 'Unauthorized');
  else if (request.url !== '/silent') response.end('private-body');
}).listen(8080, process.env.POD_IP);`;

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
  single('hung', { env: { HANG_AFTER_MS: '0' }, readinessProbe: { ...HTTP_PROBE, timeoutSeconds: 1 } }),
  single('backing-off', { env: { CRASH_AFTER_MS: '4000' }, readinessProbe: { ...HTTP_PROBE, initialDelaySeconds: 3 } }),
]);
const probedeck = useProbedeck(['-n', namespace.name]);

async function begin(name: string, request: object, server = probedeck) {
  const { id } = await server.container(namespace.name, name, {
    until: ({ pods, verdict }) => pods.ready > 0 || verdict,
  });
  return { id, ...(await server.api(`containers/${id}/tests`, { probe: 'readiness', ...request })) };
}

async function run(name: string, request: object = {}) {
  const { id, body } = await begin(name, request);
  const latest = async () =>
    (await probedeck.api(`containers/${id}/tests`)).body.tests.find((test: { id: string }) => test.id === body.id);
  await eventually(async () => expect((await latest()).state).toMatch(/done|failed/));
  return latest();
}

const resultsOf = ({ samples }: { samples: { result: string; status: number | null }[] }) => [
  ...new Set(samples.map(({ result, status }) => status ?? result)),
];

describe.concurrent('a probe test', () => {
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
      note: expect.stringContaining('Authorization'),
    });
    expect(resultsOf(own)).toEqual([200]);
    expect(resultsOf(await run('varied', { path: '/moved' }))).toEqual([302]);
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
    expect(received.join()).not.toMatch(/authorization|followed/i);
  });

  it.each([
    [{ path: '/../../secrets' }, '. or ..'],
    [{ path: '/%2e%2E/x' }, '. or ..'],
    [{ path: '/%252e%252e/x' }, '. or ..'],
    [{ path: '//x' }, '//'],
    [{ port: 22 }, 'declares 8080 and 8081'],
    [{ pod: 'another-pod' }, 'no running pod'],
    [{ probe: 'liveness' }, 'TCP probes cannot be tested'],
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

it("does not take the API server's failure for the app's", async () => {
  const { id } = await begin('varied', { path: '/silent' });
  await lab.offline();
  try {
    await expect
      .poll(async () => (await probedeck.api(`containers/${id}/tests`)).body.tests[0])
      .toMatchObject({ state: 'failed', samples: [], note: expect.stringContaining('Cannot reach the cluster') });
  } finally {
    await lab.online();
  }
});
