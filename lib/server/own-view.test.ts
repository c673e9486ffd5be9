import { describe, expect, it } from 'vitest';
import { containerOf, looping, NOW, probeTest, TIMEOUT } from '@/fixtures/scenes';
import { assess } from '../triage/assess';
import { assessmentFor, commonAssessment } from './own-view';

const container = containerOf({ pods: [{ ...looping(TIMEOUT), node: 'node-a' }, { node: 'node-b' }] });
const { namespace } = container.workload.ref;
const knownWith = (context) => ({ container, assessment: assess(container, { now: NOW, ...context }) });

/** A grant is "sight namespace", or only "sight" for all of them. */
const viewerWith = (...grants) => ({
  canSee: (name, sight = 'pods') => grants.includes(sight) || grants.includes(`${sight} ${name}`),
});
const verdictFor = (known, ...grants) => assessmentFor(viewerWith(`pods ${namespace}`, ...grants), known).verdict;

describe('a verdict', () => {
  it('counts only the neighbours that its viewer may see', () => {
    const neighbours = ['bank', 'mail'].map((name) => ({ namespace: name, workload: name, since: NOW - 300_000 }));
    const known = knownWith({ neighbours: () => neighbours });
    expect(verdictFor(known, 'pods').evidence.join()).toContain('2 other workloads');
    expect(verdictFor(known, 'pods bank').evidence.join()).toContain('1 other workload ');
    expect(verdictFor(known)).toEqual(knownWith({}).assessment.verdict);
    expect(commonAssessment(known).verdict.cause).toBe('timeout');
  });

  it("tells a node's conditions only to those who may get nodes", () => {
    const known = knownWith({ node: (name) => ({ name, pressures: ['MemoryPressure'] }) });
    expect(verdictFor(known, 'nodes').summary).toContain('MemoryPressure');
    expect(verdictFor(known, 'pods')).toEqual(knownWith({}).assessment.verdict);
  });

  it("rests on someone's test only for those who may make one", () => {
    const known = knownWith({ tests: [probeTest(200, 2)] });
    expect(verdictFor(known, 'tests')).toBe(known.assessment.verdict);
    expect(verdictFor(known, 'tests').evidence.join()).toContain('A test of');
    expect(verdictFor(known)).toEqual(knownWith({}).assessment.verdict);
  });
});
