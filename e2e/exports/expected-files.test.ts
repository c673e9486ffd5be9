// For the tools that no package offers. Check a changed file against the tool's own source before you accept it.
import { describe, expect, it } from 'vitest';
import { exportSteps } from '../../lib/formats/export/registry';
import { exportPolicy } from '../../lib/formats/export/exporters/ytt-policy';
import { KEEPS_SECRET, PROMETHEUS, ROLLOUT, ROOK, SIDECARS } from './cases';
import { app, change, deployment, stepsOf } from './changes';

describe('the expected files', () => {
  it('of a ytt overlay', async () => {
    const { files } = exportSteps('ytt', stepsOf([KEEPS_SECRET, SIDECARS, ROLLOUT, ROOK, PROMETHEUS]));
    await expect(files[0]!.text).toMatchFileSnapshot('expected/ytt-overlay.txt');
  });

  it('of the policy as a ytt overlay', async () => {
    const liveness = { httpGet: { path: '/health', port: 8080 }, initialDelaySeconds: 3, periodSeconds: 3 };
    const { files } = exportPolicy({ liveness, startup: {}, readiness: {} });
    await expect(files[0]!.text).toMatchFileSnapshot('expected/ytt-policy.txt');
  });

  it('of a Waypoint app with a sidecar', async () => {
    const deployer = { tool: 'waypoint', name: null, namespace: null, strictManager: null, exempt: false } as const;
    const timing = { initialDelaySeconds: 20, timeoutSeconds: 3, failureThreshold: 6 };
    const tcp = { httpGet: null, tcpSocket: { port: 8080 }, ...timing };
    const source = deployment('api-v12', { containers: [app({ name: 'cache' }), app({ name: 'api' })] });
    const main = change(source, { liveness: timing, readiness: timing }, { container: 'api', deployer });
    const { steps } = change(main, { liveness: tcp, readiness: tcp }, { container: 'cache', deployer });
    const { files, unsupported } = exportSteps('waypoint', steps);
    expect(unsupported).toEqual([]);
    await expect(files[0]!.text).toMatchFileSnapshot('expected/waypoint.txt');
  });
});
