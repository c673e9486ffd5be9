import { describe, expect, it } from 'vitest';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { quietSecondsFor } from './quiet-period';

describe('the quiet period of a container that was well', () => {
  const probes = {
    startup: HTTP_PROBE,
    liveness: { ...HTTP_PROBE, initialDelaySeconds: 120, periodSeconds: 30 },
    readiness: null,
  };

  it('outlasts the first chance that a changed liveness probe has to kill', () => {
    expect(quietSecondsFor(null, probes, ['liveness'])).toBe(120 + 3 * 30 + 1);
  });

  it('is a minute where liveness stays as it was', () => {
    expect(quietSecondsFor(null, probes, ['startup'])).toBe(60);
  });
});
