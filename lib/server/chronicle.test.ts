import { describe, expect, it, onTestFinished } from 'vitest';
import { CLUSTER } from '@/fixtures/changes';
import { containerOf, looping, NOW, TIMEOUT } from '@/fixtures/scenes';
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

  it('keeps its notes while the disk is full, and writes them when there is room', () => {
    const { database, chronicle, failuresOf } = open(tempTree());
    const containers = Array.from({ length: 100 }, (_, index) => sick(`web-${index}`));
    database.all('PRAGMA max_page_count = 1');
    for (const container of containers) chronicle.note(container);
    expect(() => chronicle.record()).toThrow(/no room/);
    expect(() => chronicle.prune()).not.toThrow();

    database.all('PRAGMA max_page_count = 100000');
    database.recover();
    chronicle.record();
    expect(new Set(containers.map(failuresOf))).toEqual(new Set([FAILURES]));
  });
});
