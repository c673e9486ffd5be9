import { describe, expect, it, vi } from 'vitest';
import { CLUSTER } from '@/fixtures/changes';
import { ago, containerOf, DAY, looping, NOW, TIMEOUT } from '@/fixtures/scenes';
import { onTestFinished } from '@/scripts/test-cleanup';
import { tempTree } from '../../../scripts/temp-tree';
import { openDatabase } from '../../history/database';
import { DEFAULT_LIMITS } from '../../history/history-writer';
import { sumOf } from '../../model/text/format';
import { HistoryQueries } from './history-queries';
import { HistoryRecorder } from './history-recorder';

const source = { identity: () => CLUSTER, now: () => NOW, status: () => ({ synced: true }) };
const sick = (name) => containerOf({ name, pods: [looping(TIMEOUT)] });
const FAILURES = 15;

function open(folder) {
  const database = openDatabase(folder);
  onTestFinished(() => database.close());
  const history = new HistoryQueries(source, database);
  const recorder = new HistoryRecorder(source, database, history, DEFAULT_LIMITS);
  return { database, history, recorder, failuresOf: (container) => sumOf(history.historyOf(container, '1h').failures) };
}

describe('HistoryRecorder', () => {
  it('counts once what two servers on one folder both see', () => {
    const folder = tempTree();
    const servers = [open(folder), open(folder)];
    for (const { recorder } of servers) {
      recorder.enqueue(sick('web'));
      recorder.flush();
    }
    expect(servers.map(({ failuresOf }) => failuresOf(sick('web')))).toEqual([FAILURES, FAILURES]);
  });

  it('writes a large cluster in parts, and loses none of it', async () => {
    const { recorder, failuresOf } = open(tempTree());
    const fleet = Array.from({ length: 500 }, (_, index) => containerOf({ name: `web-${index}`, pods: [{}] }));
    const last = sick('last');
    for (const container of [...fleet, last]) recorder.enqueue(container);
    expect([recorder.flush(), failuresOf(last)]).toEqual([true, 0]);
    await recorder.catchUp(new AbortController().signal);
    expect([recorder.flush(), failuresOf(last)]).toEqual([false, FAILURES]);
  });

  it('writes only what is new, and shows it in the last hour at once', () => {
    const { database, history, recorder } = open(tempTree());
    const [well, first] = [containerOf({ name: 'web', pods: [{}] }), sick('web')];
    recorder.enqueue(well);
    recorder.flush();
    expect(history.lastHourOf(well)).toBeNull();

    // Two changes between two writes: the first is not lost.
    const second = { ...first };
    recorder.enqueue(first, well);
    recorder.enqueue(second, first);
    recorder.flush();
    expect(sumOf(history.lastHourOf(second).failures)).toBe(FAILURES);

    const run = vi.spyOn(database, 'run');
    recorder.enqueue({ ...second }, second);
    recorder.flush();
    expect(run).not.toHaveBeenCalled();
  });

  it('remembers that a revision was healthy until its pods went, and that the next one failed', () => {
    const { history, recorder } = open(tempTree());
    const release = { app: { image: 'web:2' }, previous: { image: 'web:1' } };
    const [before, after] = [{ old: true }, looping(TIMEOUT)].map((pod) => containerOf({ ...release, pods: [pod] }));
    recorder.enqueue(after, before);
    recorder.flush();
    expect(['uid-web-v1', 'uid-web-v2'].map(history.pastOf(after).revisionHealth)).toEqual([
      { readySince: NOW - DAY * 1000, healthyAt: NOW, failedAt: null },
      { readySince: null, healthyAt: null, failedAt: NOW },
    ]);
  });

  it('gives the chart and the last hour the time that it did not watch', () => {
    const { history, recorder } = open(tempTree());
    recorder.enqueue(sick('web'));
    recorder.flush();
    for (const { from, gaps } of [history.historyOf(sick('web'), '6h'), history.lastHourOf(sick('web'))]) {
      expect(gaps).toEqual([{ from, to: ago(0) }]);
    }
  });

  it('keeps its notes while the disk is full, and writes them when there is room', () => {
    const { database, recorder, failuresOf } = open(tempTree());
    const containers = Array.from({ length: 100 }, (_, index) => sick(`web-${index}`));
    database.all('PRAGMA max_page_count = 1');
    for (const container of containers) recorder.enqueue(container);
    expect(() => recorder.flush()).toThrow(/no disk space/);
    expect(() => recorder.maintain()).not.toThrow();

    database.all('PRAGMA max_page_count = 100000');
    database.recover();
    recorder.flush();
    expect(new Set(containers.map(failuresOf))).toEqual(new Set([FAILURES]));
  });
});
