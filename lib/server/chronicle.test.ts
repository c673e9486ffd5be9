import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CLUSTER } from '@/fixtures/changes';
import { ago, containerOf, looping, NOW, TIMEOUT } from '@/fixtures/scenes';
import { tempTree } from '../../scripts/temp-tree';
import { openDatabase } from '../history/database';
import { DEFAULT_LIMITS } from '../history/history-writer';
import { sumOf } from '../model/format';
import { Chronicle } from './chronicle';

const source = { identity: () => CLUSTER, now: () => NOW, status: () => ({ synced: true }) };
const sick = (name) => containerOf({ name, pods: [looping(TIMEOUT)] });
const FAILURES = 15;

function open(folder) {
  const database = openDatabase(folder);
  onTestFinished(() => database.close());
  const chronicle = new Chronicle(source, database, DEFAULT_LIMITS);
  return { database, chronicle, failuresOf: (container) => sumOf(chronicle.historyOf(container, '1h').failures) };
}

describe('Chronicle', () => {
  it('counts once what two servers on one folder both see', () => {
    const folder = tempTree();
    const servers = [open(folder), open(folder)];
    for (const { chronicle } of servers) {
      chronicle.note(sick('web'));
      chronicle.record();
    }
    expect(servers.map(({ failuresOf }) => failuresOf(sick('web')))).toEqual([FAILURES, FAILURES]);
  });

  it('writes only what is new, and shows it in the last hour at once', () => {
    const { database, chronicle } = open(tempTree());
    const [well, first] = [containerOf({ name: 'web', pods: [{}] }), sick('web')];
    chronicle.note(well);
    chronicle.record();
    expect(chronicle.lastHourOf(well)).toBeNull();

    // Two changes between two writes: the first is not lost.
    const second = { ...first };
    chronicle.note(first, well);
    chronicle.note(second, first);
    chronicle.record();
    expect(sumOf(chronicle.lastHourOf(second).failures)).toBe(FAILURES);

    const run = vi.spyOn(database, 'run');
    chronicle.note({ ...second }, second);
    chronicle.record();
    expect(run).not.toHaveBeenCalled();
  });

  it('gives the chart and the last hour the time that it did not watch', () => {
    const { chronicle } = open(tempTree());
    chronicle.note(sick('web'));
    chronicle.record();
    for (const { from, gaps } of [chronicle.historyOf(sick('web'), '6h'), chronicle.lastHourOf(sick('web'))]) {
      expect(gaps).toEqual([{ from, to: ago(0) }]);
    }
  });

  it('keeps its notes while the disk is full, and writes them when there is room', () => {
    const { database, chronicle, failuresOf } = open(tempTree());
    const containers = Array.from({ length: 100 }, (_, index) => sick(`web-${index}`));
    database.all('PRAGMA max_page_count = 1');
    for (const container of containers) chronicle.note(container);
    expect(() => chronicle.record()).toThrow(/no room/);
    expect(() => chronicle.tend()).not.toThrow();

    database.all('PRAGMA max_page_count = 100000');
    database.recover();
    chronicle.record();
    expect(new Set(containers.map(failuresOf))).toEqual(new Set([FAILURES]));
  });
});
