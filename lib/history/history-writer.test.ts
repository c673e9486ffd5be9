import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { CLUSTER, storedChange } from '@/fixtures/changes';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { ago, containerOf, DAY, looping, NOW, TIMEOUT } from '@/fixtures/scenes';
import { sumOf } from '../model/text/format';
import { entriesOf } from '../engine/history/entries-of';
import { bucketsUpTo } from './buckets';
import { ChangeStore } from './change-store';
import { openScratchDatabase } from './database';
import { HistoryReader } from './history-reader';
import { DEFAULT_LIMITS, HistoryWriter } from './history-writer';

const WEB = { cluster: CLUSTER, container: 'web' };

function open(limits) {
  const database = openScratchDatabase();
  const writer = new HistoryWriter(database, { ...DEFAULT_LIMITS, ...limits });
  const see = (pod) =>
    writer.record(
      [[WEB, entriesOf(containerOf({ app: { readinessProbe: HTTP_PROBE }, pods: [pod] }), undefined, NOW)]],
      NOW,
    );
  const read = (name = WEB) => new HistoryReader(database).history(name, bucketsUpTo(NOW, 30 * DAY, 60));
  return { database, writer, see, read };
}

/** A pod after its nth restart, a minute after the one before, and three failures later. */
function after(restarts) {
  const at = 1000 - 60 * restarts;
  const events = [{ message: `Liveness probe failed: ${TIMEOUT}`, count: 3 * restarts, first: 1000, last: at }];
  return { started: at, readyChanged: at - 5, restarts, ended: { at, lived: 60, exitCode: 143 }, events };
}

describe('history', () => {
  it.each([
    ['one short life, as when a loop is first seen', { at: 300, lived: 6 }, true],
    ['the end of one long life', { at: 300, lived: 7200 }, false],
    ['a crash in that very second', { at: 120, lived: 0 }, false],
    ['a short life afterwards', { at: 60, lived: 6 }, false],
    ['a short life long before', { at: 7200, lived: 6 }, false],
  ])('tells whether there was trouble before a time from %s', (_, ended, troubled) => {
    const { database, see } = open();
    see({ started: ended.at, restarts: 40, ended: { ...ended, exitCode: 1 } });
    expect(new HistoryReader(database).troubledBefore(WEB, NOW - 120_000)).toBe(troubled);
  });

  it.each([
    ['until it was first ready', 545, false],
    ['after it was ready', 300, true],
  ])('tells whether readiness failures %s were trouble', (_, last, troubled) => {
    const { database, see } = open();
    const events = [{ message: 'Readiness probe failed: no response', count: 12, first: 598, last }];
    see({ created: 600, readyChanged: 540, events });
    expect(new HistoryReader(database).troubledBefore(WEB, NOW - 120_000)).toBe(troubled);
  });

  it("tells when a pod's last long life ended", () => {
    const { database, see } = open();
    for (const [at, lived] of [
      [5000, 900],
      [600, 4000],
      [300, 20],
    ])
      see({ started: at, restarts: 3, ended: { at, lived, exitCode: 1 } });
    const reader = new HistoryReader(database);
    const [{ podUid }] = database.all('SELECT pod_uid AS podUid FROM terminations');
    expect(reader.longLifeEnded(WEB, podUid, 600)).toBe(NOW - 600_000);
    expect(reader.longLifeEnded(WEB, 'another', 600)).toBeNull();
  });

  it('takes two endings for trouble, however long the lives were', () => {
    const { database, see } = open();
    for (const at of [600, 300]) see({ started: at, restarts: 1, ended: { at, lived: 7200, exitCode: 1 } });
    expect(new HistoryReader(database).troubledBefore(WEB, NOW - 120_000)).toBe(true);
  });

  it('counts nothing twice, however often and in whatever order it is seen', () => {
    fc.assert(
      fc.property(fc.array(fc.integer({ min: 1, max: 10 }), { minLength: 1, maxLength: 15 }), (looks) => {
        const { database, see, read } = open();
        for (const restarts of looks) see(after(restarts));
        const { failures, terminations, starts, marks } = read();
        database.close();
        expect(sumOf(failures)).toBe(3 * Math.max(...looks));
        expect([sumOf(terminations), starts.length, marks.length]).toEqual([
          new Set(looks).size,
          new Set(looks).size,
          1,
        ]);
      }),
      { seed: 1, numRuns: 40 },
    );
  });

  it('learns the killer from a late event, and keeps it when the event expires', () => {
    const { see, read } = open();
    const pod = looping(TIMEOUT);
    for (const events of [[], pod.events, []]) see({ ...pod, events });
    expect(read().terminationList.map(({ ending }) => ending)).toEqual([{ by: 'liveness', certain: true }]);
  });

  it('follows a cluster to a new address, and keeps another at the same address apart', () => {
    const { see, read } = open();
    see(after(1));
    expect(sumOf(read({ ...WEB, cluster: { ...CLUSTER, address: 'moved' } }).failures)).toBe(3);
    expect(sumOf(read({ ...WEB, cluster: { ...CLUSTER, uid: 'other' } }).failures)).toBe(0);
  });

  it('drops what is older than 14 days, but no change', () => {
    const { database, writer, see, read } = open();
    const changes = new ChangeStore(database);
    changes.save(storedChange());
    changes.saveLog('change-1', { uid: 'uid-web-0', name: 'web-0' }, NOW, 'last words');
    [1, 2, 3].map(after).forEach(see);

    writer.prune(CLUSTER, NOW + (14 * DAY - 850) * 1000);
    expect(read().terminationList.map(({ at }) => at)).toEqual([ago(820)]);
    expect(changes.logsOf('change-1')).toHaveLength(1);

    writer.prune(CLUSTER, NOW + 15 * DAY * 1000);
    expect(database.all('SELECT * FROM series')).toEqual([]);
    expect(changes.logsOf('change-1')).toEqual([]);
    expect(changes.get('change-1')).toEqual(storedChange());
  });

  it('keeps the newest of too many, and a relist does not bring back the rest', () => {
    const { writer, see, read } = open({ rows: 2 });
    [1, 2, 3, 4].map(after).forEach(see);
    writer.prune(CLUSTER, NOW);
    see(after(4));
    expect(read().terminationList.map(({ at }) => at)).toEqual([ago(760), ago(820)]);
    expect(sumOf(read().failures)).toBe(6);
  });

  it("holds each source to its own limits, and leaves another's alone", () => {
    const { database, writer, see, read } = open({ rows: 2, logs: 1 });
    const other = { ...WEB, cluster: { uid: 'other', address: 'other' } };
    const changes = new ChangeStore(database);
    for (const restarts of [1, 2]) see(after(restarts));
    for (const restarts of [3, 4, 5])
      writer.record([[other, entriesOf(containerOf({ pods: [after(restarts)] }), undefined, NOW)]], NOW);
    for (const [id, cluster, logs] of [
      ['own', CLUSTER, 1],
      ['other', other.cluster, 2],
    ]) {
      changes.save(storedChange({}, { id, cluster, state: 'undone' }));
      for (let log = 0; log < logs; log++) changes.saveLog(id, { uid: `uid-${log}`, name: 'web' }, NOW + logs, '');
    }
    writer.prune(CLUSTER, NOW);
    expect([WEB, other].map((name) => sumOf(read(name).terminations))).toEqual([2, 3]);
    expect(['own', 'other'].map((id) => changes.logsOf(id).length)).toEqual([1, 2]);
  });

  it('tells how many terminations are too old for the list, and lists every liveness kill', () => {
    const { database, see, read } = open();
    for (let minute = 1; minute <= 53; minute++)
      see({ restarts: 1, ended: { at: 60 * minute, lived: 5, exitCode: 1 } });
    expect(read().earlierTerminations).toEqual({ count: 3, from: ago(53 * 60), to: ago(51 * 60) });
    see(looping(TIMEOUT));
    expect(new HistoryReader(database).livenessKills(WEB, 0)).toEqual([{ podUid: 'uid-web-0', at: NOW - 10_000 }]);
  });
});
