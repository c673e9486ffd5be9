import { describe, expect, it } from 'vitest';
import { KINDS } from '../../kinds';
import { describeGaps, describeOptionalGaps, describeRefusedWorkloads } from './gaps';

const WHOLE = { polling: false, notServed: false, narrowed: false, allowed: [], forbidden: [] };

function gapsOf({ all = {}, ...byKind }) {
  const coverages = KINDS.map((kind) => ({ kind, ...WHOLE, ...all, ...byKind[kind.kind] }));
  return describeGaps(coverages, 'Jo').map(({ message }) => message);
}

describe('describeGaps', () => {
  it('has nothing to say to a user who sees all', () => {
    expect(gapsOf({})).toEqual([]);
  });

  it('names the namespaces that are shown, and not those that were only a guess', () => {
    expect(gapsOf({ all: { narrowed: true, allowed: ['shop'], forbidden: ['default'] } })).toEqual([
      'Jo may not read all namespaces. Only shop can be shown; name others with -n when starting Probedeck.',
    ]);
  });

  it('shortens a long list of namespaces', () => {
    expect(gapsOf({ all: { narrowed: true, allowed: [...'hgfedcba'] } })[0]).toMatch(/Only a, b, c, d, e,? and 3 more/);
  });

  it.each([
    [{ Event: { narrowed: true, forbidden: ['shop'] } }, 'Jo may not list Events, so probe failures are missing.'],
    [{ Job: { narrowed: true, allowed: ['shop'] } }, 'Jo may not list Jobs outside shop.'],
    [{ Job: { forbidden: ['shop'] }, CronJob: { forbidden: ['shop'] } }, /list \w*Jobs and \w*Jobs in shop\.$/],
    [{ all: { forbidden: ['bank'] } }, 'Jo may not list anything in bank, so restarts and probe failures are missing.'],
    [{ Pod: { polling: true } }, 'Jo may not watch Pods, so they are polled and may be a little out of date.'],
    [{ CronJob: { notServed: true } }, 'This cluster has no API for CronJobs.'],
  ])('says in one sentence what %j leaves out', (coverage, sentence) => {
    expect(gapsOf(coverage)).toEqual([expect.stringMatching(sentence)]);
  });
});

describe('describeRefusedWorkloads', () => {
  it.each([
    ['Event', 0],
    ['ControllerRevision', 0],
    ['CronJob', 1],
    ['Pod', 1],
  ])('counts a refusal of %ss as %i', (refused, count) => {
    const coverages = KINDS.map((kind) => ({ kind, ...WHOLE, forbidden: kind.kind === refused ? ['shop'] : [] }));
    expect(describeRefusedWorkloads(coverages, 'Jo')).toHaveLength(count);
  });
});

describe('describeOptionalGaps', () => {
  const gapsIn = (coverage, discoveryProblem = null) =>
    describeOptionalGaps([{ kind: { kind: 'Rollout' }, ...coverage }], discoveryProblem).map(({ message }) => message);

  it.each([
    [{ synced: true, problem: 'Cut.' }, []],
    [{ synced: true, behind: true }, ['Rollout resources may be missing or out of date.']],
    [{ synced: false, problem: 'No webhook.' }, ['Rollout resources may be missing or out of date. No webhook.']],
  ])('says of %j only what has lasted, or was never read', (coverage, messages) => {
    expect(gapsIn(coverage)).toEqual(messages);
  });

  it('says that it could not find out which kinds there are', () => {
    expect(gapsIn({ synced: true }, 'No answer.')).toEqual(['Custom resources may be missing. No answer.']);
  });
});
