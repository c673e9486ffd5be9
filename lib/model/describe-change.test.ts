import { describe, expect, it } from 'vitest';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { describeChange } from './describe-change';

describe('describeChange', () => {
  it.each([
    [{ timeoutSeconds: 3, failureThreshold: 5 }, 'Liveness timeout 1 s → 3 s, failure threshold 3 → 5'],
    [{ terminationGracePeriodSeconds: 5 }, "Liveness grace period the pod's → 5 s"],
    [{ httpGet: undefined, tcpSocket: { port: 80 } }, 'Liveness GET :8080/healthz → TCP :80'],
    [{ httpGet: { ...HTTP_PROBE.httpGet, httpHeaders: [{ name: 'A', value: 'b' }] } }, 'Liveness handler settings'],
    [{ periodSeconds: 0, timeoutSeconds: 2 }, 'Liveness timeout 1 s → 2 s'],
    [{ periodSeconds: 10 }, 'Liveness settings'],
    [{ future: 1 }, 'Liveness settings'],
    [{}, 'Keep the liveness probe as it is'],
  ])('puts %j as %j', (fields, text) => {
    expect(describeChange({ liveness: HTTP_PROBE }, { liveness: { ...HTTP_PROBE, ...fields } })).toBe(text);
  });

  it('names each probe that is added or removed', () => {
    expect(describeChange({ liveness: HTTP_PROBE }, { liveness: null, startup: HTTP_PROBE })).toBe(
      'Add a startup probe (GET :8080/healthz); remove the liveness probe',
    );
  });
});
