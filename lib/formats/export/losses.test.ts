import { describe, expect, it } from 'vitest';
import { load } from 'js-yaml';
import { KAFKA, PROMETHEUS, ROLLOUT, ROOK, SIDECARS, STARTUP } from '../../../e2e/exports/cases';
import { app, change, deployment, stepsOf, type Change, type Options } from '../../../e2e/exports/changes';
import type { ExportFormat } from '../../model/api/export';
import type { ProbeEdit, ProbeEdits } from '../../model/probe/probe-edit';
import { exportSteps } from './registry';

const web = (edits: ProbeEdits, options?: Options) => change(deployment('web'), edits, options);
const ready = (readiness: ProbeEdit, options?: Options) => web({ readiness }, options);
const header = (name: string, value: string) => ({ httpGet: { httpHeaders: [{ name, value }] } });
const EXEC = { httpGet: null, exec: { command: ['true'] } };
const GRPC = { httpGet: null, grpc: { port: 9090, service: 'cart' } };
const SERVICES = [
  {
    name: 'front',
    ports: [
      { port: 80, target: 'http' },
      { port: 81, target: 9999 },
    ],
  },
  { name: 'metrics', ports: [{ port: 9100, target: 'metrics' }] },
];

function documentsOf(format: ExportFormat, { steps }: Change) {
  return exportSteps(format, steps).files.map(({ text }) => load(text));
}

describe('what a format cannot express is listed', () => {
  it.for<[ExportFormat, string, Change]>([
    ['kustomize', 'control character', ready({ httpGet: { path: '/\u0085' } })],
    ['helm', 'control character', ready({ httpGet: { path: '/\u007f' } })],
    ['helm', 'deletes the text <no value>', ready({ httpGet: { path: '/<no value>' } })],
    ['helm', 'no startupProbe key', STARTUP],
    ['helm', 'the key proxy is a guess', SIDECARS],
    ['helm', 'no common key for spec.kafka.livenessProbe', KAFKA],
    ['terraform', 'no terminationGracePeriodSeconds', web({ liveness: { terminationGracePeriodSeconds: 5 } })],
    ['terraform', 'no tcpSocket.host', ready({ httpGet: null, tcpSocket: { port: 1, host: 'db' } })],
    ['terraform', 'form NFC', ready({ httpGet: { path: '/e\u0301' } })],
    ['yaml', 'timeoutSeconds of the readiness probe is an expression', ready({ timeoutSeconds: 'var.timeout' })],
    ['waypoint', 'has no startup probe', STARTUP],
    ['waypoint', 'always creates a liveness probe', web({ liveness: null })],
    ['waypoint', 'liveness becomes the same as readiness', ready({ timeoutSeconds: 2 })],
    ['waypoint', 'so the block has 1 s', ready({ timeoutSeconds: 2 })],
    ['waypoint', 'period of 10 s, not 3 s', ready({ periodSeconds: 3 })],
    ['waypoint', 'success threshold of 1, not 2', ready({ successThreshold: 2 })],
    ['waypoint', 'grace period', web({ liveness: { terminationGracePeriodSeconds: 5 } })],
    ['waypoint', 'cannot use HTTPS', ready({ httpGet: { scheme: 'HTTPS' } })],
    ['waypoint', 'cannot send headers', ready(header('Accept', 'text/plain'))],
    ['waypoint', 'another host', ready({ httpGet: { host: 'db' } })],
    ['waypoint', 'first port, so make that 9000', ready({ httpGet: { port: 9000 } })],
    ['waypoint', 'only HTTP and TCP', ready(GRPC)],
    ['waypoint', 'no native sidecars', SIDECARS],
    ['waypoint', 'only Deployments', ROLLOUT],
    ['backend-config', 'no GRPC check', ready(GRPC)],
    ['backend-config', 'no Host header', ready(header('Host', 'shop.example'))],
    ['backend-config', 'the change to startup is left out', STARTUP],
    ['backend-config', 'no readiness probe', web({ readiness: null })],
    ['backend-config', 'no Service sends traffic to it', ready({ timeoutSeconds: 2 }, { services: SERVICES.slice(1) })],
    ['health-check-policy', 'cannot run a command', ready(EXEC)],
    ['health-check-policy', 'another host', ready({ httpGet: { host: 'db' } })],
    ['health-check-policy', 'port is not known', ready({ httpGet: { port: 'admin' } })],
    ['health-check-policy', 'is an expression', ready({ timeoutSeconds: 'var.timeout' })],
    ['health-check-policy', 'no initial delay', ready({ initialDelaySeconds: 5 })],
    ['health-check-policy', 'interval is 20 s, not 10 s', ready({ timeoutSeconds: 20 })],
    ['health-check-policy', 'above 300 s', ready({ periodSeconds: 600 })],
    ['health-check-policy', 'no threshold above 10', ready({ failureThreshold: 30 })],
    ['health-check-policy', 'no custom headers', ready(header('Accept', 'text/plain'))],
    ['health-check-policy', 'only be a host name', ready(header('Host', 'shop.example:8080'))],
  ])('%s: %s', ([format, words, { steps }]) => {
    expect(exportSteps(format, steps).unsupported).toContainEqual(expect.stringContaining(words));
  });
});

describe('Helm values', () => {
  it("keep a sidecar's probes off the main container's keys", () => {
    const keys = documentsOf('helm', SIDECARS).map((values) => Object.keys(values).join());
    expect(keys).toEqual(['livenessProbe', 'livenessProbe', 'exporter', 'exporter', 'proxy', 'proxy']);
  });

  it("put an operator's resource beneath the key of its usual chart", () => {
    expect(documentsOf('helm', ROOK)[0].cephClusterSpec.healthCheck.livenessProbe.mgr).toEqual({ disabled: true });
    expect(documentsOf('helm', PROMETHEUS)[0].prometheus.prometheusSpec.containers).toHaveLength(2);
    expect(exportSteps('helm', PROMETHEUS.steps).notes.join()).toContain('replaces a list completely');
  });
});

describe('without the live object', () => {
  const steps = SIDECARS.steps.map((step) => ({ ...step, manifest: null }));

  it.for(['helm', 'kustomize', 'waypoint'] as const)("%s does not guess a container's position", (format) => {
    expect(exportSteps(format, steps)).toMatchObject({ files: [], unsupported: [expect.stringContaining('order')] });
  });

  it.for(['yaml', 'ytt', 'terraform'] as const)('%s finds it by its name', (format) => {
    expect(exportSteps(format, steps)).toEqual(exportSteps(format, SIDECARS.steps));
  });
});

describe('Terraform', () => {
  it('writes a kubernetes_manifest for a Deployment that was applied as one', () => {
    const deployer = {
      tool: 'terraform',
      name: null,
      namespace: null,
      strictManager: 'Terraform',
      exempt: false,
    } as const;
    const { files, unsupported } = exportSteps(
      'terraform',
      web({ liveness: { terminationGracePeriodSeconds: 5 } }, { deployer }).steps,
    );
    expect(files[0]!.text).toMatch(/resource "kubernetes_manifest"[^]*terminationGracePeriodSeconds = 5/);
    expect(unsupported).toEqual([]);
  });
});

describe("a Google load balancer's check", () => {
  const tuned = ready(
    { timeoutSeconds: 20, failureThreshold: 30, httpGet: { path: 'a b/é?c=d#e' } },
    { services: SERVICES },
  );
  const numbers = { checkIntervalSec: 20, timeoutSec: 20, healthyThreshold: 1, unhealthyThreshold: 10 };
  const call = { port: 8080, requestPath: '/a%20b/%C3%A9?c=d' };

  it('is a BackendConfig, with the annotation for the ports that lead to the container', () => {
    expect(documentsOf('backend-config', tuned)).toEqual([
      {
        apiVersion: 'cloud.google.com/v1',
        kind: 'BackendConfig',
        metadata: { name: 'web-app', namespace: 'shop' },
        spec: { healthCheck: { ...numbers, type: 'HTTP', ...call } },
      },
    ]);
    expect(exportSteps('backend-config', tuned.steps).notes[0]).toBe(
      `Give Service front the annotation cloud.google.com/backend-config: '{"ports":{"80":"web-app"}}'`,
    );
  });

  it('is a HealthCheckPolicy for each Service that leads to the container', () => {
    const config = { type: 'HTTP', httpHealthCheck: { portSpecification: 'USE_FIXED_PORT', ...call } };
    expect(documentsOf('health-check-policy', tuned).map(({ spec }) => spec)).toEqual([
      { targetRef: { group: '', kind: 'Service', name: 'front' }, default: { ...numbers, config } },
    ]);
  });

  it.for<[ProbeEdit, object]>([
    [GRPC, { type: 'GRPC', grpcHealthCheck: { port: 9090, grpcServiceName: 'cart' } }],
    [
      { httpGet: null, tcpSocket: { port: 'http' } },
      { type: 'TCP', tcpHealthCheck: { port: 8080 } },
    ],
    [
      { httpGet: { scheme: 'HTTPS', ...header('host', 'Shop.example').httpGet } },
      { type: 'HTTPS', httpsHealthCheck: { host: 'shop.example' } },
    ],
  ])('has the protocol of %j', ([edit, config]) => {
    expect(documentsOf('health-check-policy', ready(edit))[0].spec.default.config).toMatchObject(config);
  });

  it('gives a Service one policy, and lists the container that it passes over', () => {
    const options = { services: SERVICES };
    const other = change(deployment('canary', { containers: [app()] }), { readiness: { timeoutSeconds: 3 } }, options);
    const { files, unsupported } = exportSteps(
      'health-check-policy',
      stepsOf([ready({ timeoutSeconds: 2 }, options), other]),
    );
    expect(files).toHaveLength(1);
    expect(unsupported).toEqual([
      expect.stringContaining('canary, container app: Service front can have only one policy'),
    ]);
  });
});
