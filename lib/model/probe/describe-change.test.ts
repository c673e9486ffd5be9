import { describe, expect, it } from 'vitest';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { describeChange } from './describe-change';

describe('describeChange', () => {
  it.each([
    [{ timeoutSeconds: 3, failureThreshold: 5 }, 'Liveness timeout 1 s → 3 s, failure threshold 3 → 5'],
    [{ terminationGracePeriodSeconds: 5 }, "Liveness grace period the pod's value → 5 s"],
    [{ httpGet: undefined, tcpSocket: { port: 80 } }, 'Liveness GET /healthz on port 8080 → TCP on port 80'],
    [{ httpGet: { ...HTTP_PROBE.httpGet, httpHeaders: [{ name: 'A', value: 'b' }] } }, 'Liveness header A added'],
    [{ httpGet: { ...HTTP_PROBE.httpGet, scheme: 'HTTP' } }, 'Liveness handler settings'],
    [{ periodSeconds: 0, timeoutSeconds: 2 }, 'Liveness timeout 1 s → 2 s'],
    [{ periodSeconds: 10 }, 'Liveness settings'],
    [{ future: 1 }, 'Liveness settings'],
    [{}, 'Keep the liveness probe as it is'],
  ])('puts %j as %j', (fields, text) => {
    expect(describeChange({ liveness: HTTP_PROBE }, { liveness: { ...HTTP_PROBE, ...fields } })).toBe(text);
  });

  it.each([
    ['A:1 B:2', 'A:1 B:3', 'Liveness header B changed'],
    ['A:1 B:2', 'C:3 A:1', 'Liveness header C added, header B removed'],
    ['A:1', 'A:1 a:2', 'Liveness header A changed'],
    ['A:1 B:2', 'B:2 A:1', 'Liveness headers reordered'],
  ])('puts the headers %s → %s as %j', (before, after, text) => {
    const sending = (headers) => {
      const httpHeaders = headers.split(' ').map(([name, , value]) => ({ name, value }));
      return { liveness: { httpGet: { port: 80, httpHeaders } } };
    };
    expect(describeChange(sending(before), sending(after))).toBe(text);
  });

  it('names a header that changes along with the path', () => {
    const httpGet = { port: 8080, path: '/live', httpHeaders: [{ name: 'Host', value: 'web' }] };
    expect(describeChange({ liveness: HTTP_PROBE }, { liveness: { httpGet, timeoutSeconds: 2 } })).toBe(
      'Liveness GET /healthz on port 8080 → GET /live on port 8080, header Host added, timeout 1 s → 2 s',
    );
  });

  it('names each probe that is added or removed', () => {
    expect(describeChange({ liveness: HTTP_PROBE }, { liveness: null, startup: HTTP_PROBE })).toBe(
      'Add a startup probe (GET /healthz on port 8080); remove the liveness probe',
    );
  });
});
