import { describe, expect, it } from 'vitest';
import { CLUSTER } from '@/fixtures/changes';
import { ago, DAY, NOW } from '@/fixtures/scenes';
import { openScratchDatabase } from '../../history/database';
import { DEFAULT_LIMITS, HistoryWriter } from '../../history/history-writer';
import { WatchRecorder } from './watch-recorder';

/** Times are in seconds after NOW. */
function open(database = openScratchDatabase(), own = {}) {
  const status = { kind: 'cluster', state: 'live', staleSince: null };
  let now = NOW;
  const source = { identity: () => CLUSTER, now: () => now, status: () => status, seesEvents: () => true, ...own };
  const recorder = new WatchRecorder(source, database);
  const run = (from, to) => {
    for (let second = from; second <= to; second += 2) {
      now = NOW + second * 1000;
      recorder.check();
    }
  };
  const gaps = (namespace = 'shop', cluster = CLUSTER) =>
    recorder.gaps(cluster, namespace, NOW).map(({ since, until }) => [(since - NOW) / 1000, (until - NOW) / 1000]);
  return { database, recorder, status, run, gaps };
}

describe('the time that was not watched', () => {
  it('ends when a server starts', () => {
    const { run, gaps } = open();
    run(100, 150);
    expect(gaps()).toEqual([[0, 100]]);
    expect(gaps('shop', { uid: 'other', address: 'other' })).toEqual([[0, 150]]);
  });

  it.each([
    ['stopped', true, 50],
    ['was killed', false, 30],
  ])('includes the time after a server %s', (_, stops, end) => {
    const first = open();
    first.run(0, 50);
    if (stops) first.recorder.stop();
    const second = open(first.database);
    second.run(200, 210);
    expect(second.gaps()).toEqual([[end, 200]]);
  });

  it('includes an outage from when it began, not from when it was noticed', () => {
    const { status, run, gaps } = open();
    run(0, 70);
    Object.assign(status, { state: 'stale', staleSince: ago(-45) });
    run(72, 98);
    expect(gaps()).toEqual([[45, 98]]);
    Object.assign(status, { state: 'live', staleSince: null });
    run(100, 120);
    expect(gaps()).toEqual([[45, 100]]);
  });

  it('includes the time that the machine slept', () => {
    const { run, gaps } = open();
    run(0, 10);
    run(600, 610);
    expect(gaps()).toEqual([[10, 600]]);
  });

  it('includes the time that the disk was full', () => {
    const { database, run, gaps } = open();
    run(0, 30);
    Object.defineProperty(database, 'problem', { value: 'No room.', configurable: true });
    run(32, 98);
    delete database.problem;
    run(100, 110);
    expect(gaps()).toEqual([[30, 100]]);
  });

  it('is all the time for a namespace that was not read', () => {
    const { recorder, run, gaps } = open(undefined, {
      seesEvents: (namespace) => ['shop', 'late'].includes(namespace),
    });
    for (const namespace of ['shop', 'bank']) recorder.noteNamespace(namespace);
    run(0, 18);
    recorder.noteNamespace('late');
    run(20, 40);
    expect(['shop', 'late', 'bank'].map((namespace) => gaps(namespace))).toEqual([[], [[0, 20]], [[0, 40]]]);
  });

  it('is all the time for files', () => {
    const { status, run, gaps } = open();
    status.kind = 'files';
    run(0, 40);
    expect(gaps()).toEqual([[0, 40]]);
  });

  it('includes what was pruned, by age or by number', () => {
    const { database, run, gaps } = open();
    const writer = new HistoryWriter(database, { ...DEFAULT_LIMITS, days: 1, rows: 1 });
    run(0, 60);
    writer.prune(CLUSTER, NOW + (DAY + 10) * 1000);
    run(62, 100);
    expect(gaps()).toEqual([[0, 10]]);

    const starts = [20, 40, 60].map((second) => ({ podUid: 'uid', at: NOW + second * 1000, seconds: 1 }));
    writer.record(
      [
        [
          { cluster: CLUSTER, container: 'web' },
          { failures: [], terminations: [], starts, rollouts: [], revisions: [] },
        ],
      ],
      NOW,
    );
    writer.prune(CLUSTER, NOW);
    expect(gaps()).toEqual([[0, 40]]);
  });
});
