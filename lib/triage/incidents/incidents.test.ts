import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { ago, crashing, DAY, httpStatus, looping, NOW, TIMEOUT, unreadySince } from '@/fixtures/scenes';
import { triageOf } from '@/fixtures/triage';
import { READ_PERMISSIONS, viewerOf, WHOLE_VIEW } from '../../model/api/people';
import { Outages } from '../peers/outages';

const has = (words) => expect.stringContaining(words);
const calling = (...hosts) => ({
  readinessProbe: HTTP_PROBE,
  env: hosts.map((host, index) => ({ name: `URL_${index}`, value: `tcp://${host}:5432` })),
});
const caller = (name, since, ...hosts) => ({ name, app: calling(...hosts), pods: [unreadySince(since, TIMEOUT)] });
const POSTGRES = {
  name: 'postgres',
  app: { env: [{ name: 'TUNING', value: 'never-shown' }] },
  previous: { env: [] },
  rolledOut: 305,
  pods: [crashing(300)],
};
const many = (count, make) => Array.from({ length: count }, (_, index) => make(`app${index}`, index));

describe('a database that is down', () => {
  const killed = {
    name: 'cart',
    app: calling('postgres'),
    pods: [{ ...looping(TIMEOUT, { since: 280 }), created: DAY, readyChanged: 260 }],
  };
  const { incidents, verdicts } = triageOf([
    caller('billing', 240, 'postgres'),
    killed,
    POSTGRES,
    { name: 'stray', pods: [looping(httpStatus(404))] },
  ]);

  it('is one incident, with the root first and what changed in it', () => {
    expect(incidents).toMatchObject([
      {
        root: { kind: 'Deployment', namespace: 'shop', name: 'postgres' },
        summary: 'Deployment postgres is restarting, and 2 workloads are failing with it.',
        members: ['postgres', 'cart', 'billing'],
        rootContainers: 1,
        changes: ['env variable TUNING added'],
        advice: has('Restarts are not helping'),
      },
    ]);
    expect(JSON.stringify(incidents)).not.toContain('never-shown');
  });

  it('has a timeline in the order of events', () => {
    expect(incidents[0].timeline.map(({ text }) => text.split(/ was| started/)[0])).toEqual([
      'Deployment postgres',
      'postgres / app',
      'cart / app',
      'billing / app',
    ]);
  });

  it('leaves its victims no button', () => {
    for (const name of ['billing', 'cart']) expect(verdicts[name]).toMatchObject({ cause: 'dependency', remedy: null });
  });

  it('is not why a caller fails that did so long before', () => {
    expect(triageOf([caller('billing', 3000, 'postgres'), POSTGRES]).incidents).toEqual([]);
  });

  it('tells nothing to a viewer who may not read its namespace', () => {
    const callers = many(2, (name) => caller(name, 240, 'postgres.vault'));
    const hidden = { ...POSTGRES, namespace: 'vault' };
    const seen = (scenes) => {
      const { verdicts: own, incidents: grouped } = triageOf(scenes, {}, viewerOf('shop', READ_PERMISSIONS));
      return { own, grouped };
    };
    expect(triageOf([...callers, hidden]).incidents).toMatchObject([{ root: { namespace: 'vault' } }]);
    expect(seen([...callers, hidden])).toEqual(seen(callers));
  });
});

describe('a database that was down', () => {
  /** Killed before its liveness probe ever passed, and with nothing in its log. */
  const killed = (name) => ({ name, app: calling('postgres'), pods: [looping(httpStatus(500), { since: 280 })] });
  const callers = many(2, killed);
  const BACK = { name: 'postgres', pods: [{ created: 5 }] };
  function after(before, scenes) {
    const outages = new Outages();
    triageOf([...callers, before], {}, WHOLE_VIEW, outages);
    return triageOf(scenes, {}, WHOLE_VIEW, outages);
  }

  it.each([
    ['crashed', POSTGRES],
    ['was scaled to zero', { name: 'postgres', pods: [] }],
  ])('is still why its callers were killed, if it %s', (_, before) => {
    const { incidents, verdicts } = after(before, [...callers, BACK]);
    expect(incidents).toMatchObject([
      { root: { name: 'postgres' }, summary: has('is running again'), advice: has('Remove that dependency') },
    ]);
    expect(verdicts.app0).toMatchObject({
      cause: 'dependency',
      summary: 'The liveness probe failed while Deployment postgres was down.',
      advice: has('is running again'),
      actions: [],
    });
    expect(triageOf([...callers, BACK]).verdicts.app0.cause).not.toBe('dependency');
  });

  it('is down until its new pod is ready', () => {
    const starting = { name: 'postgres', app: calling(), pods: [{ created: 2, ready: false }] };
    expect(after(POSTGRES, [...callers, starting]).incidents).toMatchObject([
      { root: { name: 'postgres' }, summary: has('has no ready pod yet') },
    ]);
  });

  it('is why a caller exited', () => {
    const exiting = { name: 'api', app: calling('postgres'), pods: [crashing(280)] };
    expect(after(POSTGRES, [exiting, BACK]).verdicts.api.advice).toContain('was down, and is running again');
  });

  it.each([
    ['was killed', killed('api')],
    ['is unready', caller('api', 290, 'postgres')],
  ])('is not why a caller %s minutes after it came back', (_, scene) => {
    const causeAfter = (seconds) => {
      const outages = new Outages();
      outages.note('shop/apps/Deployment/postgres', NOW - 300_000, NOW - seconds * 1000);
      return triageOf([scene, BACK], {}, WHOLE_VIEW, outages).verdicts.api.cause;
    };
    expect(causeAfter(90)).toBe('dependency');
    expect(causeAfter(200)).not.toBe('dependency');
  });
});

describe('a root', () => {
  const rootsOf = (scenes, context) =>
    triageOf(scenes, context).incidents.map(({ root, members }) => [
      root && `${root.kind} ${root.name}`,
      members.length,
    ]);
  const waiting = (reason, message) => ({ created: 300, started: null, waiting: { reason, message } });

  it('is found through a chain of callers', () => {
    expect(rootsOf([caller('front', 200, 'api'), caller('api', 240, 'postgres'), POSTGRES])).toEqual([
      ['Deployment postgres', 3],
    ]);
  });

  it('may look well, where its callers stop answering together', () => {
    const { incidents, verdicts } = triageOf([
      ...many(2, (name) => caller(name, 240, 'postgres')),
      { name: 'postgres', pods: [{}] },
    ]);
    expect(incidents).toMatchObject([{ root: { name: 'postgres' }, rootContainers: 0, summary: has('look healthy') }]);
    expect(verdicts.app0).toMatchObject({ cause: 'dependency', remedy: null });
  });

  it.each([
    [10, 'look healthy', 'Fix postgres first'],
    [60, 'stopped restarting', 'Remove that dependency'],
  ])('that is well again, with callers that have run for %i s: %s', (started, summary, advice) => {
    const loop = looping(httpStatus(503));
    const events = loop.events.map((event) => ({ ...event, last: started + 1 }));
    const pods = [{ ...loop, started, ended: { ...loop.ended, at: started + 1 }, events }];
    const callers = many(2, (name) => ({ name, pods, log: 'Error: connect ECONNREFUSED postgres:5432' }));
    expect(triageOf([...callers, { name: 'postgres', pods: [{}] }]).incidents).toMatchObject([
      { root: { name: 'postgres' }, summary: has(summary), advice: has(advice) },
    ]);
  });

  it('may be scaled to zero', () => {
    expect(triageOf([caller('api', 240, 'postgres'), { name: 'postgres', pods: [] }]).incidents).toMatchObject([
      { summary: has('scaled to zero') },
    ]);
  });

  it.each([
    ['has only a new pod that cannot start', [{}, waiting('ErrImagePull', 'web:1.0.0: not found')]],
    ['has recovered', [{ started: 250, restarts: 1, ended: { at: 251, lived: DAY, exitCode: 1 } }]],
  ])('is no callee that %s', (_, pods) => {
    expect(triageOf([caller('api', 240, 'pdf'), { name: 'pdf', pods }]).verdicts.api.cause).not.toBe('dependency');
  });

  it('that is a Secret takes in none that merely began with it', () => {
    const lacking = many(2, (name) => ({
      name: `${name}-mail`,
      pods: [waiting('CreateContainerConfigError', 'secret "smtp" not found')],
    }));
    expect(rootsOf([...lacking, ...many(3, (name) => caller(name, 280))])).toEqual([
      [null, 3],
      ['Secret smtp', 2],
    ]);
  });

  it('is the node under the database', () => {
    const node = (name) => ({ name, pressures: name === 'node-b' ? ['NotReady'] : [], since: Date.parse(ago(300)) });
    const postgres = { name: 'postgres', pods: [{ node: 'node-b', ready: false, readyChanged: 300 }] };
    expect(rootsOf([caller('api', 240, 'postgres'), postgres], { node })).toEqual([['Node node-b', 2]]);
  });

  it.each([
    ['Secret db', { pods: [waiting('CreateContainerConfigError', 'secret "db" not found')] }],
    ['Image web:1.0.0', { pods: [waiting('ErrImagePull', 'web:1.0.0: not found')] }],
    ['Image web:1.0.0', { previous: { image: 'web:0.9.0' }, rolledOut: 305, pods: [crashing(300)] }],
    ['Host db.example.com', { pods: [crashing()], log: 'Error: getaddrinfo ENOTFOUND db.example.com' }],
  ])('is %s, where several share it (case %#)', (root, scene) => {
    expect(rootsOf(many(2, (name) => ({ ...scene, name })))).toEqual([[root, 2]]);
    expect(rootsOf([scene])).toEqual([]);
  });

  it('is none of two that are equally good', () => {
    const scenes = [
      ...many(2, (name) => caller(name, 240, 'postgres', 'redis')),
      ...['postgres', 'redis'].map((name) => ({ name, pods: [{}] })),
    ];
    expect(triageOf(scenes).incidents).toMatchObject([
      { root: null, summary: has('The cause may be Deployment postgres or Deployment redis') },
    ]);
  });
});

describe('workloads that fail within a minute', () => {
  it('began together, and get no button', () => {
    const { incidents, assessments } = triageOf(many(425, (name, index) => caller(name, 200 + (index % 60))));
    expect(incidents).toMatchObject([{ root: null, summary: has('425 workloads started to fail within 59 s') }]);
    expect(incidents[0].timeline).toHaveLength(9);
    expect(assessments.filter(({ verdict }) => verdict.remedy)).toEqual([]);
  });

  it('began together where the platform fails them all', () => {
    const events = [{ reason: 'FailedCreatePodSandBox', message: 'failed to assign an IP address', first: 190 }];
    const stuck = (name) => ({
      name,
      pods: [{ node: name, created: 200, started: null, waiting: { reason: 'ContainerCreating' }, events }],
    });
    expect(triageOf(many(3, stuck)).incidents).toMatchObject([{ root: null, summary: has('Pod sandbox failure') }]);
  });

  it('are no incident where each has a mistake of its own', () => {
    expect(triageOf(many(30, (name) => ({ name, pods: [looping(httpStatus(404))] }))).incidents).toEqual([]);
  });
});

describe('grouping', () => {
  const NAMES = ['a', 'b', 'c', 'd', 'e', 'f'];
  const workloads = fc.tuple(
    ...NAMES.map((name) =>
      fc.tuple(fc.subarray(NAMES), fc.integer({ min: 100, max: 500 }), fc.nat(2)).map(([hosts, since, state]) => ({
        ...caller(name, since, ...hosts),
        ...[{}, { pods: [crashing(since)] }, { pods: [{}] }][state],
      })),
    ),
  );

  it('puts no container in two incidents, and does not depend on the order, whoever calls whom', () => {
    fc.assert(
      fc.property(workloads, (scenes) => {
        const { incidents } = triageOf(scenes);
        const members = incidents.flatMap(({ containerIds }) => containerIds);
        expect(new Set(members).size).toBe(members.length);
        expect(triageOf(scenes.toReversed()).incidents).toEqual(incidents);
      }),
      { seed: 12, numRuns: 150 },
    );
  });
});
