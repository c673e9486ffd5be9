import { describe, expect, it } from 'vitest';
import { containerOf, looping, NOW, probeTest, TIMEOUT } from '@/fixtures/scenes';
import { triageOf } from '@/fixtures/triage';
import { assess } from '../../triage/assess';
import { readLog } from '../../triage/signatures/log';
import { assessmentFor, commonAssessment } from './viewer-assessment';

const SCENE = { pods: [{ ...looping(TIMEOUT), node: 'node-a' }, { node: 'node-b' }] };
const container = containerOf(SCENE);
const { namespace } = container.workload.ref;
const knownWith = (context) => ({ container, assessment: assess(container, { now: NOW, ...context }) });

/** A grant is "sight namespace", or only "sight" for all of them. */
const viewerWith = (...grants) => ({
  canSee: (name, sight = 'pods') => grants.includes(sight) || grants.includes(`${sight} ${name}`),
});
const verdictFor = (known, ...grants) =>
  assessmentFor(viewerWith(`pods ${namespace}`, ...grants), known.assessment).verdict;

describe('a verdict', () => {
  it('counts only the neighbours that its viewer may see', () => {
    const { assessments } = triageOf(['shop', 'bank', 'mail'].map((name) => ({ ...SCENE, name, namespace: name })));
    const known = { container, assessment: assessments[0] };
    expect(verdictFor(known, 'pods').evidence.join()).toContain('2 other workloads');
    expect(verdictFor(known, 'pods bank').evidence.join()).toContain('1 other workload ');
    expect(verdictFor(known).evidence.join()).not.toContain('other workload');
    expect(commonAssessment(known).verdict.cause).toBe('timeout');
  });

  it('quotes a log only to those who may read logs', () => {
    const known = knownWith({ log: readLog('java.lang.OutOfMemoryError: Java heap space') });
    expect(verdictFor(known, 'logs').quote).toContain('Java heap space');
    expect(verdictFor(known, 'events')).toEqual(knownWith({}).assessment.verdict);
  });

  it("tells a node's conditions only to those who may get nodes", () => {
    const known = knownWith({ node: (name) => ({ name, pressures: ['MemoryPressure'] }) });
    expect(verdictFor(known, 'nodes').summary).toContain('MemoryPressure');
    expect(verdictFor(known, 'pods')).toEqual(knownWith({}).assessment.verdict);
  });

  it("rests on someone's test only for those who may make one", () => {
    const known = knownWith({ tests: [probeTest(200, 2)] });
    expect(verdictFor(known, 'tests')).toEqual(known.assessment.verdict);
    expect(verdictFor(known, 'tests').evidence.join()).toContain('Test of');
    expect(verdictFor(known)).toEqual(knownWith({}).assessment.verdict);
  });
});
