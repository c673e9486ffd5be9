import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CLUSTER } from '@/fixtures/changes';
import { ago, containerOf, looping, NOW, TIMEOUT } from '@/fixtures/scenes';
import { tempTree } from '../../../scripts/temp-tree';
import { openDatabase } from '../../history/database';
import { DEFAULT_LIMITS } from '../../history/history-writer';
import { sumOf } from '../../model/text/format';
import { HistoryRecorder } from './history-recorder';

const source = { identity: () => CLUSTER, now: () => NOW, status: () => ({ synced: true }) };
const sick = (name) => containerOf({ name, pods: [looping(TIMEOUT)] });
const FAILURES = 15;

function open(folder) {
  const database = openDatabase(folder);
  onTestFinished(() => database.close());
  const recorder = new HistoryRecorder(source, database, DEFAULT_LIMITS);
  return { database, recorder, failuresOf: (container) => sumOf(recorder.historyOf(container, '1h').failures) };
}

describe('HistoryRecorder', () => {
  it('counts once what two servers on one folder both see', () => {
    const folder = tempTree();
    const servers = [open(folder), open(folder)];
    for (const { recorder } of servers) {
      recorder.note(sick('web'));
      recorder.record();
    }
    expect(servers.map(({ failuresOf }) => failuresOf(sick('web')))).toEqual([FAILURES, FAILURES]);
  });

  it('writes only what is new, and shows it in the last hour at once', () => {
    const { database, recorder } = open(tempTree());
    const [well, first] = [containerOf({ name: 'web', pods: [{}] }), sick('web')];
    recorder.note(well);
    recorder.record();
    expect(recorder.lastHourOf(well)).toBeNull();

    // Two changes between two writes: the first is not lost.
    const second = { ...first };
    recorder.note(first, well);
    recorder.note(second, first);
    recorder.record();
    expect(sumOf(recorder.lastHourOf(second).failures)).toBe(FAILURES);

    const run = vi.spyOn(database, 'run');
    recorder.note({ ...second }, second);
    recorder.record();
    expect(run).not.toHaveBeenCalled();
  });

  it('gives the chart and the last hour the time that it did not watch', () => {
    const { recorder } = open(tempTree());
    recorder.note(sick('web'));
    recorder.record();
    for (const { from, gaps } of [recorder.historyOf(sick('web'), '6h'), recorder.lastHourOf(sick('web'))]) {
      expect(gaps).toEqual([{ from, to: ago(0) }]);
    }
  });

  it('keeps its notes while the disk is full, and writes them when there is room', () => {
    const { database, recorder, failuresOf } = open(tempTree());
    const containers = Array.from({ length: 100 }, (_, index) => sick(`web-${index}`));
    database.all('PRAGMA max_page_count = 1');
    for (const container of containers) recorder.note(container);
    expect(() => recorder.record()).toThrow(/no room/);
    expect(() => recorder.tend()).not.toThrow();

    database.all('PRAGMA max_page_count = 100000');
    database.recover();
    recorder.record();
    expect(new Set(containers.map(failuresOf))).toEqual(new Set([FAILURES]));
  });
});
