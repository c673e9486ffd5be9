import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { RELATED_KINDS, KINDS } from '../../lib/sources/kinds';
import { readerRole } from '../support/manifests';
import {
  compaction,
  cutGzippedList,
  cutInCharacter,
  endlessLine,
  expiringPages,
  failingPages,
  refusal,
  silence,
} from './fault-kinds';
import { callLab, startRig, type Plural, type Rig } from './fault-rig';
import { isOf, type Fault } from './faulty-link';
import { eventually } from './fixtures';
import { tokenOf } from './shared-lab';

// They spend their time waiting.
vi.setConfig({ maxConcurrency: 30 });

const HOUR_MS = 3_600_000;
const SHORT_WATCHES = { watchMs: 2000, watchOverdueMs: 2000 };
const SHORT_HEARTBEAT = { heartbeatMs: 1000, heartbeatTimeoutMs: 2000 };

/** Each kind may try once at once, and so may the nodes, the heartbeat and discovery. Then they take turns. */
const BURST = KINDS.length + RELATED_KINDS.length + 6;
const RETRIES_PER_SECOND = 3;

const newListsOfPods = ({ link }: Rig) => link.listsOf('pods').filter(({ query }) => !query.has('continue'));

async function addChangeAndDelete({ objects }: Rig) {
  await objects.put('pods', 'added');
  await objects.put('pods', 'changed');
  await objects.remove('pods', 'deleted');
}

/** Writes during a fault, and sees that the view owns up to missing it. The fault goes on for `hits` requests. */
async function fallBehind(rig: Rig, fault: Fault, problem: RegExp, hits = 1) {
  const running = rig.link.begin(fault);
  await addChangeAndDelete(rig);
  const missedAt = Date.now() + rig.link.clock.aheadMs;
  const { staleSince } = await rig.expectStatus({ state: 'stale', problem: expect.stringMatching(problem) });
  expect(Date.parse(staleSince)).toBeLessThanOrEqual(missedAt);
  expect(Date.parse(staleSince)).toBeGreaterThan(missedAt - HOUR_MS / 2);

  await eventually(async () => expect(running.hits.length).toBeGreaterThanOrEqual(hits));
  return running;
}

async function rideOut(rig: Rig, fault: Fault, problem: RegExp, { hits = 1, burst = BURST } = {}) {
  const running = await fallBehind(rig, fault, problem, hits);
  const seconds = (performance.now() - running.beganAt) / 1000;
  expect(running.hits.length).toBeLessThanOrEqual(burst + RETRIES_PER_SECOND * seconds);
  running.lift();
  await rig.expectSameAsFreshList();
  return running.hits;
}

const bindingsIn = (namespace) => `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}/rolebindings`;

async function letRead(user, namespace) {
  const [role, binding] = readerRole(user);
  await callLab('POST', `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}/roles`, role);
  await callLab('POST', bindingsIn(namespace), binding);
}

/** Notes each run, hangs while there is a file `hang`, and prints the file `credential`. */
const PLUGIN = 'cd "$0"; echo $$ >>runs; [ -e hang ] && exec sleep 600; cat credential';

function withPlugin(fields = {}) {
  return async ({ namespace, folder }) => {
    await letRead('editor', namespace);
    issue(folder, 'admin', fields);
    return { exec: { apiVersion: 'client.authentication.k8s.io/v1', command: 'sh', args: ['-c', PLUGIN, folder] } };
  };
}

function issue(folder, user, fields = {}) {
  writeFileSync(join(folder, 'credential'), JSON.stringify({ status: { token: tokenOf(user), ...fields } }));
}

const pluginRuns = ({ folder }: Rig) => readFileSync(join(folder, 'runs'), 'utf8').trim().split('\n').map(Number);

function expiredToken(): Fault {
  const header = `Bearer ${tokenOf('admin')}`;
  return { ...refusal(401), only: ({ authorization }) => authorization === header };
}

describe.concurrent('the view says that it is stale, and then equals a fresh list, after', () => {
  it('every connection goes silent', async () => {
    // The watches outlast the test, so only the heartbeat can bring it to open new ones.
    const rig = await startRig({ limits: { ...SHORT_HEARTBEAT, watchMs: HOUR_MS } });
    await rideOut(rig, silence(), /it does not respond/);
    expect(newListsOfPods(rig)).toHaveLength(1);
  });

  it('one watch goes silent while the cluster answers', async () => {
    const rig = await startRig({ limits: SHORT_WATCHES });
    await rideOut(rig, silence(isOf('pods')), /Pods.* are out of date|does not respond/, { burst: 2 });
    expect(newListsOfPods(rig)).toHaveLength(1);
  });

  it.for(['reset', 'end'])('a watch is cut within a character, by %s', async (how) => {
    const rig = await startRig();
    await rideOut(rig, cutInCharacter(how), /the connection was lost/, { hits: 4, burst: 2 });
    expect(newListsOfPods(rig)).toHaveLength(1);
  });

  it('a watch sends a line without end', async () => {
    const rig = await startRig();
    await rideOut(rig, endlessLine(), /not Kubernetes JSON/, { hits: 2, burst: 2 });
  });

  it('a gzipped list is cut', async () => {
    const rig = await startRig();
    await rideOut(rig, { ...cutGzippedList(), only: isOf('pods') }, /the connection was lost/, { hits: 4, burst: 2 });
  });

  it('a 410 in every watch, for as long as the new lists take', async () => {
    const rig = await startRig();
    await rideOut(rig, compaction(), /are out of date/, { hits: BURST, burst: 2 * BURST });
    expect(newListsOfPods(rig)).toHaveLength(2);
  });

  it('a 410 in the middle of every list of more than one page', async () => {
    const rig = await startRig();
    const expired = rig.link.begin(expiringPages());
    await rideOut(rig, { ...compaction(), only: isOf('pods') }, /Pods.* are out of date/, { hits: 2 });
    expect(expired.hits).toHaveLength(1);
    expect(newListsOfPods(rig).map(({ query }) => query.get('limit'))).toEqual(['2', '2', '8']);
  });

  it('a 503 in the middle of a list, which goes on from that page', async () => {
    const rig = await startRig();
    const failing = rig.link.begin(failingPages());
    (await fallBehind(rig, { ...compaction(), only: isOf('pods') }, /Pods.* are out of date/, 2)).lift();
    await rig.expectStatus({ state: 'stale', problem: expect.stringContaining('HTTP 503') });
    await eventually(async () => expect(failing.hits.length).toBeGreaterThan(1));
    failing.lift();
    await rig.expectSameAsFreshList();
    expect(newListsOfPods(rig)).toHaveLength(2);
  });

  it.for([
    ['seconds', () => '3'],
    ['a date', (response) => new Date(Date.parse(response.getHeader('date')) + 3000).toUTCString()],
  ])('a 429 with Retry-After in %s', async ([, retryAfter]) => {
    const rig = await startRig();
    const fault = { ...refusal(429, (response) => ({ 'retry-after': retryAfter(response) })), only: isOf('pods') };
    const [first, second] = await rideOut(rig, fault, /overloaded/, { hits: 2 });
    expect(second.at - first.at).toBeGreaterThanOrEqual(3000);
  });

  it('5xx for every request, without listing again', async () => {
    const rig = await startRig();
    let answers = 0;
    const fault = { intercept: (...args) => refusal([500, 502, 503, 504][answers++ % 4]).intercept(...args) };
    await rideOut(rig, fault, /returned an error: HTTP 50/, { hits: BURST + 6 });
    expect(newListsOfPods(rig)).toHaveLength(1);
  });

  it('a token expires, with one run of the plugin for all requests', async () => {
    const rig = await startRig({ prepare: withPlugin() });
    const { hits, beganAt } = await fallBehind(rig, expiredToken(), /log in again/);
    issue(rig.folder, 'editor');
    await rig.expectSameAsFreshList();
    const seconds = (performance.now() - beganAt) / 1000;
    expect(hits.length).toBeLessThanOrEqual(BURST + RETRIES_PER_SECOND * seconds);
    expect(pluginRuns(rig).length).toBeLessThanOrEqual(2 + seconds / 5);
  });

  it('a login plugin hangs, and is ended', async () => {
    const limits = { loginMs: 5000, loginWaitMs: 1000, loginIntervalMs: 1000 };
    const rig = await startRig({ limits, prepare: withPlugin() });
    writeFileSync(join(rig.folder, 'hang'), '');
    await fallBehind(rig, expiredToken(), /The login plugin sh has not finished/);
    await eventually(async () => expect(pluginRuns(rig).length).toBeGreaterThan(1));
    issue(rig.folder, 'editor');
    rmSync(join(rig.folder, 'hang'));
    await rig.expectSameAsFreshList();
    for (const pid of pluginRuns(rig)) expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  });

  it("an outage on a machine whose clock is an hour ahead, by the cluster's clock", async () => {
    const expirationTimestamp = new Date(Date.now() - HOUR_MS / 2).toISOString();
    const limits = { heartbeatMs: 500, loginIntervalMs: 100 };
    const rig = await startRig({ limits, prepare: withPlugin({ expirationTimestamp }) });
    rig.link.clock.aheadMs = -HOUR_MS;
    await eventually(async () => expect(Date.now() - rig.source.now()).toBeGreaterThanOrEqual(HOUR_MS));
    expect(Date.now() - rig.source.now()).toBeLessThan(HOUR_MS + 60_000);
    await rideOut(rig, refusal(503), /HTTP 503/);
    expect(pluginRuns(rig)).toHaveLength(1);
  });

  const writes = fc.array(
    fc.tuple(
      fc.constantFrom('put', 'put', 'remove'),
      fc.constantFrom<Plural>('pods', 'cronjobs'),
      fc.constantFrom('kept', 'changed', 'new'),
    ),
    { maxLength: 4 },
  );
  const FAULTS = {
    silence: () => silence(),
    silentWatch: () => silence(isOf('pods')),
    reset: () => cutInCharacter('reset'),
    end: () => cutInCharacter('end'),
    compaction: () => compaction(),
    cutGzippedList,
    unauthorized: () => refusal(401),
    overloaded: () => refusal(429, () => ({ 'retry-after': '1' })),
    badGateway: () => refusal(502),
  };
  const episode = fc.record({
    before: writes,
    fault: fc.constantFrom(...Object.keys(FAULTS)),
    during: writes,
    pagesExpire: fc.boolean(),
    /** Otherwise the next fault strikes in the middle of the recovery. */
    recovers: fc.boolean(),
  });
  const HURRIED = {
    ...SHORT_WATCHES,
    ...SHORT_HEARTBEAT,
    watchSettleMs: 300,
    lagMs: 500,
    firstRetryMs: 100,
    longestRetryMs: 800,
    retrySpacingMs: 100,
  };

  it.for([1, 2, 3, 4])('any history of writes and faults, from seed %i', async (seed) => {
    const rig = await startRig({ limits: HURRIED });
    const write = async (steps) => {
      for (const [action, plural, name] of steps) await rig.objects[action](plural, name);
    };
    const ridesOut = fc.asyncProperty(fc.array(episode, { minLength: 3, maxLength: 3 }), async (history) => {
      for (const { before, fault, during, pagesExpire, recovers } of history) {
        await write(before);
        const pages = pagesExpire && rig.link.begin(expiringPages());
        const running = rig.link.begin(FAULTS[fault]());
        await write(during);
        // A fault that spoils only watches misses a write that a new list happens to bring.
        await eventually(async () => {
          await rig.objects.put('pods', 'changed');
          expect(rig.source.status()).toMatchObject({ state: 'stale', staleSince: expect.any(String) });
        });
        const seconds = (performance.now() - running.beganAt) / 1000;
        expect(running.hits.length).toBeLessThanOrEqual(3 * BURST + (1000 / HURRIED.retrySpacingMs + 5) * seconds);
        running.lift();
        if (recovers) await rig.expectSameAsFreshList();
        if (pages) pages.lift();
      }
      await rig.expectSameAsFreshList();
    });
    await fc.assert(ridesOut, { seed, numRuns: 2, endOnFailure: true });
  });

  it('rights are withdrawn, which takes the objects off it, and are given back', async () => {
    const prepare = async ({ namespace }) => {
      await letRead('jo', namespace);
      return { token: tokenOf('admin'), as: 'jo' };
    };
    const rig = await startRig({ limits: { ...SHORT_WATCHES, recheckPermissionsMs: 2000 }, prepare });
    const [requests, beganAt] = [rig.link.requests.length, performance.now()];
    await callLab('DELETE', `${bindingsIn(rig.namespace)}/jo-reads`);
    await rig.expectStatus({
      gaps: [{ code: 'forbidden', message: expect.stringMatching(/jo may not list anything/) }],
    });
    expect(rig.records.size).toBe(0);
    const seconds = (performance.now() - beganAt) / 1000;
    expect(rig.link.requests.length - requests).toBeLessThanOrEqual(BURST * (3 + seconds / 2));

    await addChangeAndDelete(rig);
    await callLab('POST', bindingsIn(rig.namespace), readerRole('jo')[1]);
    await rig.expectSameAsFreshList();
  });

  it('Services alone fail, which is a gap and leaves the rest live', async () => {
    const rig = await startRig();
    const failing = rig.link.begin({ ...refusal(500), only: isOf('services') });
    const message = expect.stringMatching(/^Service resources may be missing or out of date\. .*HTTP 500/);
    await rig.expectStatus({ state: 'live', gaps: [{ code: 'unreadable', message }] });
    failing.lift();
    await rig.expectSameAsFreshList();
  });
});
