import { fileURLToPath } from 'node:url';
import { describe, expect, it } from 'vitest';
import { CASES } from '@/e2e/support/cures';
import { Inventory } from '../inventory/inventory';
import { openFiles } from '../sources/files/files-source';
import { assess } from './assess';

/** Events alone cannot tell this from a slow start: it takes the log, which a recording lacks. */
const NEEDS_THE_LOG = 'bound-to-localhost';

const source = await openFiles([fileURLToPath(new URL('../../fixtures/dumps/scenarios.json', import.meta.url))], []);
const inventory = new Inventory(source.key);
source.start({ upsert: (record) => inventory.upsert(record), statusChanged() {} });
const rows = [...inventory.takeChanged()]
  .flatMap((key) => inventory.containersOf(key))
  .map((container) => ({
    workload: container.workload.ref.name,
    name: container.spec.name,
    verdict: assess(container, { now: source.now() })?.verdict,
  }));
const isCase = (row, { workload, container = row.name }) => row.workload === workload && row.name === container;

describe('triage of the recorded lab', () => {
  it.each(CASES)('finds $cause in $workload', (sick) => {
    const { cause, confidence, alternatives } = rows.find((row) => isCase(row, sick)).verdict;
    expect(sick.cause === NEEDS_THE_LOG ? [cause, ...alternatives] : [cause]).toContain(sick.cause);
    if (cause !== sick.cause) expect(confidence).toBe('possible');
  });

  it('accuses no healthy container', () => {
    const healthy = rows.filter((row) => !CASES.some((sick) => isCase(row, sick)));
    expect(healthy.length).toBeGreaterThanOrEqual(3);
    expect(healthy.filter(({ verdict }) => verdict)).toEqual([]);
  });

  it('offers a longer timeout for timeouts alone', () => {
    const raised = rows.filter(({ verdict }) => verdict?.remedy?.label.startsWith('Raise timeout'));
    const slow = CASES.filter(({ cause }) => cause === 'timeout');
    expect(raised.map(({ workload }) => workload).sort()).toEqual(slow.map(({ workload }) => workload).sort());
  });
});
