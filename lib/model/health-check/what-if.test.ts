import { describe, expect, it } from 'vitest';
import { checkResource, groupResource, healing, readFolder } from '../../../fixtures/health-checks';
import { withEdit } from './health-check';
import { checkTimeline, describeCheckShift } from './what-if';

const numbers = 'check_interval_sec = 30\n timeout_sec = 10\n unhealthy_threshold = 3\n tcp_health_check {}';
const read = async (group) => (await readFolder(checkResource(numbers) + group))[0]!.healthCheck;

describe("a health check's what-if", () => {
  it('says when a VM is recreated, and how an edit moves that', async () => {
    const before = await read(groupResource(healing('var.delay')));
    expect(describeCheckShift(before, withEdit(before, { unhealthyThreshold: 2 }))).toBe(
      'If a running app hangs, the VM is recreated after 40 to 70 s: 30 s sooner than now.',
    );
    expect(checkTimeline(before, 'refusal', true)).toBeNull();
  });

  it('recreates nothing without a group', async () => {
    const alone = await read('');
    expect(describeCheckShift(alone, alone)).toContain('marked unhealthy after 70 to 100 s, the same as now');
  });

  it('holds the repair of a new VM back for the initial delay', async () => {
    expect(checkTimeline(await read(groupResource(healing(300))), 'hang', true)).toEqual({
      attempts: [
        [230, 240],
        [260, 270],
        [290, 300],
      ],
      window: { earliest: 300, latest: 400 },
    });
  });

  it('predicts nothing of a check that would be refused', async () => {
    expect(checkTimeline(withEdit(await read(''), { unhealthyThreshold: 1e9 }), 'hang', false)).toBeNull();
  });
});
