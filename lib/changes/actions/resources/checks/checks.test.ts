// What the lab's one node and built-in kinds cannot show. e2e/api/resources.test.ts has the rest.
import { describe, expect, it } from 'vitest';
import { checkVerticalAutoscalers } from './autoscalers';
import { checkNodes } from './nodes';
import { checkPodLimits } from './pod';
import { checkQuotas } from './quotas';
import { sizePod } from './sized-pod';

const limited = (name, memory, more = {}) => ({ name, resources: { limits: { memory } }, ...more });

function resize(spec = {}, kind = 'Deployment') {
  const pod = (memory) => sizePod({ ...spec, containers: [limited('app', memory), ...(spec.containers ?? [])] }, []);
  const rollout = { mode: 'recreate', replicas: 2 };
  return { workload: { kind, name: 'web' }, rollout, container: 'app', before: pod('1Gi'), after: pod('4Gi') };
}
const codesOf = (objections) => objections.map(({ code }) => code);

describe('a pod', () => {
  it('is as large as its largest phase, with sidecars in each that follows them', () => {
    const initContainers = [limited('proxy', '1', { restartPolicy: 'Always' }), limited('migrate', '5')];
    expect(sizePod({ containers: [limited('app', '2')], initContainers }, []).total.requests.memory).toBe(6);
    expect(sizePod({ containers: [limited('app', '9')], initContainers }, []).total.requests.memory).toBe(10);
  });

  it.each([
    ['3Gi', [], ['rejected']],
    ['5Gi', [limited('other', '2Gi')], ['warning']],
    ['6Gi', [limited('other', '2Gi')], []],
  ])('with its own limit of %s', (memory, containers, codes) => {
    expect(codesOf(checkPodLimits(resize({ resources: { limits: { memory } }, containers })))).toEqual(codes);
  });
});

describe('nodes', () => {
  const node = (name, memory, spec = {}) => ({
    metadata: { name, labels: { pool: name } },
    spec,
    status: { allocatable: { memory } },
  });
  const nodes = [node('small', '2Gi'), node('large', '8Gi', { taints: [{ key: 'big', effect: 'NoSchedule' }] })];
  const tolerations = [{ key: 'big', operator: 'Exists' }];
  const nodeSelectorTerms = [{ matchExpressions: [{ key: 'pool', operator: 'NotIn', values: ['large'] }] }];
  const affinity = { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } };

  it.each([
    ['a taint', resize(), ['no-room']],
    ['a toleration', resize({ tolerations }), []],
    ['a node selector', resize({ tolerations, nodeSelector: { pool: 'small' } }), ['no-room']],
    ['an affinity', resize({ tolerations, affinity }), ['no-room']],
    ['a DaemonSet', resize({ tolerations }, 'DaemonSet'), ['no-room']],
  ])('with %s', (_, change, codes) => {
    expect(codesOf(checkNodes(change, nodes))).toEqual(codes);
  });
});

describe('a quota', () => {
  const ofClass = (name) => ({ matchExpressions: [{ scopeName: 'PriorityClass', operator: 'In', values: [name] }] });

  it.each([
    [{ scopes: ['NotBestEffort', 'NotTerminating'] }, ['no-room']],
    [{ scopes: ['Terminating'] }, []],
    [{ scopeSelector: ofClass('high') }, ['no-room']],
    [{ scopeSelector: ofClass('low') }, []],
  ])('with %j', (scope, codes) => {
    const quota = {
      metadata: { name: 'team' },
      spec: { hard: { memory: '7Gi' }, ...scope },
      status: { used: { memory: '2Gi' } },
    };
    expect(codesOf(checkQuotas(resize({ priorityClassName: 'high' }), [quota]))).toEqual(codes);
  });
});

describe('a VerticalPodAutoscaler', () => {
  const policy = (fields) => ({ resourcePolicy: { containerPolicies: [{ containerName: '*', ...fields }] } });

  it.each([
    [{}, ['autoscaler']],
    [{ updatePolicy: { updateMode: 'Off' } }, []],
    [policy({ mode: 'Off' }), []],
    [policy({ controlledResources: ['cpu'] }), []],
    [{ targetRef: { kind: 'Deployment', name: 'other' } }, []],
  ])('with %j', (spec, codes) => {
    const autoscaler = { metadata: { name: 'web' }, spec: { targetRef: { kind: 'Deployment', name: 'web' }, ...spec } };
    expect(codesOf(checkVerticalAutoscalers(resize(), [autoscaler]))).toEqual(codes);
  });
});
