import { expect, it } from 'vitest';
import { planTest } from './test-plan';

// The lab's Kubernetes is too old to store a protocol.
function plan(protocol, request = {}) {
  const pod = { ref: { name: 'web-0' }, node: 'node', phase: 'Running', deleting: false };
  const spec = { ports: [], probes: { liveness: { httpGet: { port: 8080, protocol } } } };
  return planTest([{ pod, spec }], { probe: 'liveness', ...request });
}

it('refuses to test an HTTP/2 probe, on any path', () => {
  expect(plan('HTTP1').asProbed).toBe(true);
  expect(() => plan('HTTP2')).toThrow('protocol HTTP2 cannot be tested');
  expect(() => plan('HTTP2', { path: '/other' })).toThrow('protocol HTTP2 cannot be tested');
});
