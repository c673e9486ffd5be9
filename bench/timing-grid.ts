import { app } from '../e2e/support/manifests';
import { probeKey, type Timing } from '../lib/model/probe/probe';
import type { FailureMode } from '../lib/model/probe/timing';

export interface Cell {
  name: string;
  type: 'liveness' | 'startup';
  mode: FailureMode;
  timing: Timing;
}

type Settings = [type: Cell['type'], delay: number, period: number, timeout: number, threshold: number];

const SETTINGS: Settings[] = [
  ['liveness', 0, 10, 1, 3],
  ['liveness', 5, 3, 1, 3],
  ['liveness', 5, 2, 5, 3],
  ['liveness', 7, 10, 1, 1],
  ['liveness', 0, 1, 3, 5],
  ['liveness', 3, 4, 4, 2],
  ['liveness', 10, 5, 3, 2],
  ['startup', 0, 2, 1, 6],
  ['startup', 0, 5, 2, 3],
  ['startup', 4, 1, 1, 10],
  ['startup', 2, 3, 6, 3],
  ['startup', 6, 2, 5, 1],
  ['startup', 5, 6, 1, 1],
  ['startup', 12, 4, 2, 2],
];

const MODES: FailureMode[] = ['refusal', 'hang'];
const PORT = 8080;
const AN_HOUR = 3600;

export const GRID: Cell[] = MODES.flatMap((mode) =>
  SETTINGS.map(([type, initialDelaySeconds, periodSeconds, timeoutSeconds, failureThreshold], index) => ({
    name: `${mode}-${index}`,
    type,
    mode,
    timing: { initialDelaySeconds, periodSeconds, timeoutSeconds, failureThreshold, successThreshold: 1 },
  })),
);

/** Every hanging probe is aimed at this one server, so that it hangs from its first attempt and costs nothing. */
export const SILENT_SERVER = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'silent' },
  spec: {
    containers: [
      app({
        env: { PORT: String(PORT), HANG_AFTER_MS: '0' },
        readinessProbe: { tcpSocket: { port: PORT }, periodSeconds: 1 },
      }),
    ],
  },
};

/** In the lab `sleep` is not PID 1, so it dies at the kubelet's SIGTERM and its exit time is the kill's. */
export function doomedPod(cell: Cell, copy: number, silentServerIp: string): Record<string, unknown> {
  const httpGet = { port: PORT, host: cell.mode === 'hang' ? silentServerIp : undefined };
  return {
    apiVersion: 'v1',
    kind: 'Pod',
    metadata: { name: `${cell.name}-${copy}`, labels: { cell: cell.name } },
    spec: {
      containers: [app({ command: ['sleep', String(AN_HOUR)], [probeKey(cell.type)]: { httpGet, ...cell.timing } })],
    },
  };
}
