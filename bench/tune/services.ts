import { app, workload } from '../../e2e/support/manifests';
import type { Probe } from '../../lib/model/probe/probe';

type Range = [least: number, most: number];

/** How a service behaves. All lengths are in seconds. */
export interface Service {
  name: string;
  /** What its probes are set to before they are tuned. */
  timing: Probe;
  response: Range;
  start: Range;
  /** It responds to nothing until the stall ends. */
  stall?: Range;
  /** A time in which its responses take `busyResponse`. */
  busy?: Range;
  busyResponse?: Range;
}

export const DEFAULTS: Probe = {};
export const GENEROUS: Probe = { periodSeconds: 10, timeoutSeconds: 10, failureThreshold: 6 };
const TEN_MINUTES: Probe = { periodSeconds: 20, timeoutSeconds: 20, failureThreshold: 30 };

export const SERVICES: Service[] = [
  { name: 'quick', timing: GENEROUS, response: [0.002, 0.03], start: [1, 3] },
  { name: 'steady', timing: GENEROUS, response: [0.05, 0.3], start: [3, 6] },
  { name: 'forgotten', timing: TEN_MINUTES, response: [0.002, 0.03], start: [1, 3] },
  { name: 'near-1s', timing: DEFAULTS, response: [0.5, 0.92], start: [1, 3] },
  { name: 'near-3s', timing: { timeoutSeconds: 3 }, response: [1.5, 2.8], start: [1, 3] },
  { name: 'slow', timing: GENEROUS, response: [1.1, 1.8], start: [3, 6] },
  {
    name: 'busy-spells',
    timing: GENEROUS,
    response: [0.02, 0.1],
    start: [1, 3],
    busy: [35, 50],
    busyResponse: [1.2, 2],
  },
  { name: 'start-15s', timing: DEFAULTS, response: [0.01, 0.05], start: [13, 17] },
  { name: 'start-40s', timing: GENEROUS, response: [0.01, 0.05], start: [35, 45] },
  { name: 'stall-4s', timing: GENEROUS, response: [0.01, 0.05], start: [1, 3], stall: [2, 5] },
  { name: 'stall-8s', timing: DEFAULTS, response: [0.01, 0.05], start: [1, 3], stall: [6, 10] },
  { name: 'stall-30s', timing: GENEROUS, response: [0.01, 0.05], start: [1, 3], stall: [24, 34] },
];

/** Each slot of this length has one stall or busy time. They go by the clock, so all copies of a service share them. */
export const SLOT_SECONDS = 200;

const PROGRAM = `
const { createHash } = require('node:crypto');
const { readFileSync } = require('node:fs');
const { seed, epoch, hangFile, slotSeconds, name, ...app } = JSON.parse(process.env.SERVICE);
const draw = ([least, most], ...key) =>
  least + (most - least) * createHash('sha256').update([seed, name, ...key].join()).digest().readUInt32BE() / 2 ** 32;
const clock = () => (Date.now() - epoch) / 1000;
const bornAt = Date.now();

function secondsLeftOf(range) {
  const slot = Math.floor(clock() / slotSeconds);
  const since = clock() - slot * slotSeconds - draw([40, slotSeconds - 60], slot, 'at');
  return range && since >= 0 ? Math.max(0, draw(range, slot, 'length') - since) : 0;
}

const server = require('node:http').createServer((_, response) => {
  const hungAt = Number(readFileSync(hangFile, 'utf8'));
  if (hungAt > bornAt && Date.now() > hungAt) return;
  const seconds = draw(secondsLeftOf(app.busy) ? app.busyResponse : app.response, Math.floor(clock()));
  setTimeout(() => response.end(), 1000 * (secondsLeftOf(app.stall) + seconds));
});
process.on('SIGTERM', () => process.exit(143));
setTimeout(() => server.listen(8080, process.env.POD_IP), 1000 * draw(app.start, Math.floor(clock() / 60)));
`;

export interface Run {
  seed: number;
  epoch: number;
  /** Holds a time. Every instance that is older hangs from then on. */
  hangFile: string;
}

/** Its liveness and readiness probes make the same call, with the same timing. */
export function deploymentOf(service: Service, timing: Probe, run: Run): Record<string, unknown> {
  const probe = { httpGet: { path: '/healthz', port: 'http' }, ...timing };
  const env = { SERVICE: JSON.stringify({ ...service, ...run, slotSeconds: SLOT_SECONDS }) };
  const container = app({ env, command: ['node', '-e', PROGRAM], livenessProbe: probe, readinessProbe: probe });
  return workload('Deployment', service.name, { containers: [container] });
}
