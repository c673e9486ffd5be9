import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { PermissionCache } from './permission-cache';

const ADA = { name: 'ada', groups: ['dev', 'ops'] };

beforeEach(() => vi.useFakeTimers({ toFake: ['performance', 'setTimeout'] }));
afterEach(() => vi.useRealTimers());

/** A grant is "read namespace", or only "read" for all of them. */
function setUp(grants, namespaces = ['shop', 'bank']) {
  const cluster = { grants, namespaces, past: [], fault: null, busiest: 0 };
  let underWay = 0;
  const reviewer = vi.fn(async (_, read, namespace) => {
    cluster.busiest = Math.max(cluster.busiest, ++underWay);
    await new Promise(process.nextTick);
    underWay--;
    if (cluster.fault) throw new Error(cluster.fault);
    return namespace === 'unreviewable' ? null : cluster.grants.includes(`${read} ${namespace}`.trim());
  });
  const people = new PermissionCache({
    reviewer,
    namespaces: () => cluster.namespaces,
    pastNamespaces: () => cluster.past,
  });
  const heard = [];
  async function pass(seconds) {
    for (let second = 0; second < seconds; second++) {
      await vi.advanceTimersByTimeAsync(1000);
      people.refresh();
    }
    await vi.advanceTimersByTimeAsync(0);
  }
  return {
    cluster,
    reviewer,
    people,
    heard,
    pass,
    listen: () => people.subscribe(ADA, (topics) => heard.push(topics)),
  };
}

describe('the reviews', () => {
  it('ask about no namespace for someone who may read everywhere', async () => {
    const { people, reviewer } = setUp(['pods', 'logs', 'tests', 'portforward-tests', 'exec-tests', 'events']);
    const ada = await people.personOf(ADA);
    expect([ada.canSee('any'), ada.canSee('any', 'logs'), ada.canSee('', 'nodes')]).toEqual([true, true, false]);
    expect(reviewer.mock.calls.filter(([, , namespace]) => namespace)).toEqual([]);
  });

  it("go a few at a time, once for all of a person's requests, and anew for other groups", async () => {
    const namespaces = Array.from({ length: 500 }, (_, index) => `team-${index}`);
    const { people, reviewer, cluster } = setUp(['pods team-7', 'logs team-7', 'logs team-8'], namespaces);
    const [ada] = await Promise.all([people.personOf(ADA), people.personOf({ ...ADA, groups: ['ops', 'dev'] })]);
    expect(namespaces.filter((name) => ada.canSee(name))).toEqual(['team-7']);
    expect(namespaces.filter((name) => ada.canSee(name, 'logs'))).toEqual(['team-7']);
    expect([reviewer.mock.calls.length, cluster.busiest]).toEqual([7 + 500 + 5, 10]);

    await people.personOf({ ...ADA, groups: [] });
    expect(reviewer).toHaveBeenCalledTimes(2 * 512);
  });

  it('cover a new namespace before the next answer, and those that only changes remember', async () => {
    const { people, cluster, heard, listen } = setUp(['pods new', 'pods old']);
    cluster.past = ['old'];
    expect((await people.personOf(ADA)).canSee('old')).toBe(true);
    listen();
    cluster.namespaces = ['shop', 'bank', 'new'];
    expect((await people.personOf(ADA)).canSee('new')).toBe(true);
    expect(heard).toEqual([['status']]);
  });

  it('hide a namespace in which the server may not ask, and say so', async () => {
    const { people, cluster } = setUp(['pods shop']);
    await people.personOf(ADA);
    expect(people.isPartial(ADA)).toBe(false);
    cluster.namespaces = ['shop', 'unreviewable'];
    expect((await people.personOf(ADA)).canSee('unreviewable')).toBe(false);
    expect(people.isPartial(ADA)).toBe(true);
  });

  it('end a minute after someone has left', async () => {
    const { people, reviewer, pass, listen } = setUp(['pods shop']);
    await people.personOf(ADA);
    const leave = listen();
    await pass(90);
    leave();
    reviewer.mockClear();
    await pass(90);
    expect(reviewer).not.toHaveBeenCalled();
  });
});

describe('an open stream', () => {
  it('hears that a right was withdrawn, and nothing of a namespace that came or went', async () => {
    const { people, cluster, heard, pass, listen } = setUp(['pods shop', 'logs shop', 'pods bank']);
    const ada = await people.personOf(ADA);
    listen();
    cluster.namespaces = ['shop', 'hidden'];
    await pass(100);
    expect(heard).toEqual([]);
    cluster.grants = ['pods shop'];
    await pass(21);
    expect(heard).toEqual([['rights', 'status']]);
    expect([ada.canSee('shop'), ada.canSee('shop', 'logs')]).toEqual([true, false]);
  });

  it('outlasts a short fault, is cut off by a long one, and comes back', async () => {
    const { people, cluster, heard, pass, listen } = setUp(['pods shop']);
    const ada = await people.personOf(ADA);
    listen();
    cluster.fault = 'It does not answer.';
    await pass(40);
    expect((await people.personOf(ADA)).canSee('shop')).toBe(true);
    await pass(15);
    expect([ada.canSee('shop'), heard]).toEqual([false, [['rights', 'status']]]);
    await expect(people.personOf(ADA)).rejects.toMatchObject({
      code: 'rights-unknown',
      message: expect.stringContaining('It does not answer.'),
    });

    cluster.fault = null;
    await pass(3);
    expect([ada.canSee('shop'), heard.at(-1)]).toEqual([true, ['status']]);
  });
});

it('refuses people past its limit, until others have left', async () => {
  const { people, pass } = setUp([], []);
  await Promise.all(Array.from({ length: 1000 }, (_, index) => people.personOf({ name: `${index}`, groups: [] })));
  await expect(people.personOf(ADA)).rejects.toMatchObject({ code: 'too-many' });
  await vi.advanceTimersByTimeAsync(60_000);
  await pass(1);
  await expect(people.personOf(ADA)).resolves.toMatchObject({ name: 'ada' });
});
