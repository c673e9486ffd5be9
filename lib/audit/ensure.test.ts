import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anyContainer, containersWith, service, timeToStart, withEdits } from '@/fixtures/audits';
import { checkedEdits } from '../changes/actions/probes/draft';
import { changeRequestSchema } from '../model/api/requests';
import { ensurePolicySchema } from '../config/ensure-policy';
import { auditContainer } from './audit';
import { DEFAULT_POLICY, ensureProbes } from './ensure';
import { NOTHING_OBSERVED } from './observed';

const HEALTH = { httpGet: { path: '/health', port: 8080 } };
const USUAL = { failureThreshold: 30, periodSeconds: 10 };
const PEERS = service(2888, { clusterIP: 'None' }, 'peers');
const GUESSING = ensurePolicySchema.parse({
  liveness: { ...HEALTH, initialDelaySeconds: 3, periodSeconds: 3 },
  startup: USUAL,
});
const findingsOf = (container) => auditContainer(container, NOTHING_OBSERVED, { rules: {} });
const silence = (rule) => ({ annotations: { [`probedeck.io/silence.${rule}`]: 'On purpose.' } });
const ensure = (app, setting, policy = DEFAULT_POLICY) =>
  containersWith(app, setting).map((container) => ensureProbes(container, policy, findingsOf(container)));

describe('ensureProbes', () => {
  it("gives the policy's liveness probe to an app, and lets a sidecar keep its own", () => {
    const check = { httpGet: { path: '/check', port: 8081 } };
    const others = [{ name: 'sidecar', livenessProbe: { ...check, initialDelaySeconds: 2, periodSeconds: 10 } }];
    expect(ensure({}, { others }, GUESSING)).toStrictEqual([
      {
        probes: { liveness: { ...HEALTH, initialDelaySeconds: 3, periodSeconds: 3 }, startup: { ...HEALTH, ...USUAL } },
        skipped: null,
      },
      { probes: { startup: { ...check, ...USUAL } }, skipped: null },
    ]);
  });

  it.each([
    [
      { grpc: { port: 9000 }, timeoutSeconds: 4 },
      { grpc: { port: 9000 }, ...USUAL, timeoutSeconds: 4 },
    ],
    [
      { tcpSocket: { port: 1 }, initialDelaySeconds: 600 },
      { tcpSocket: { port: 1 }, ...USUAL, failureThreshold: 63 },
    ],
    [
      { exec: { command: ['check', '--token=abcdef'] } },
      { exec: { command: ['check', '--token=[masked:liveness-1]'] }, ...USUAL },
    ],
  ])('copies %j', (livenessProbe, startup) => {
    expect(ensure({ livenessProbe })[0].probes).toStrictEqual({ startup });
  });

  it('checks the port that a Service targets, in the container that has it', () => {
    const ports = [
      { name: 'metrics', containerPort: 9090 },
      { name: 'web', containerPort: 80 },
    ];
    const around = [service('metrics', {}, 'a'), service('web', {}, 'b')];
    expect(ensure({}, { around, others: [{ name: 'server', ports }] }).map(({ probes }) => probes)).toEqual([
      null,
      { readiness: { tcpSocket: { port: 'web' } } },
    ]);
    expect(ensure({}, { around: [service()] })[0].probes).toEqual({ readiness: { tcpSocket: { port: 8080 } } });
  });

  it("checks a StatefulSet's client port, not the one for its peers", () => {
    const [{ probes }] = ensure({}, { kind: 'StatefulSet', around: [PEERS, service(2181, {}, 'zk')] });
    expect(probes).toEqual({ readiness: { tcpSocket: { port: 2181 } } });
  });

  it('gives a native sidecar that declares no port a copy of its own check', () => {
    const check = { httpGet: { path: '/check', port: 8081 } };
    const pod = { initContainers: [{ name: 'sidecar', restartPolicy: 'Always', livenessProbe: check }] };
    expect(ensure({}, { pod }, GUESSING)[1].probes).toEqual({ startup: { ...check, ...USUAL } });
  });

  it.each([
    ['runs to completion', { livenessProbe: HEALTH }, { kind: 'CronJob' }, GUESSING],
    ['no liveness probe to copy', {}, {}],
    ['unknown whether a Service', {}, {}],
    ['no Service targets a port of this container', { ports: [{ containerPort: 80 }] }, { around: [service()] }],
    ["Linkerd's proxy", {}, { around: [service()], podAnnotations: { 'linkerd.io/inject': 'enabled' } }],
    ['can never run', { livenessProbe: { httpGet: { port: 'gone' } } }, {}],
    ['is unknown, because a setting', { livenessProbe: { ...HEALTH, initialDelaySeconds: 'var.delay' } }, {}],
    ['does not have', {}, {}, { ...GUESSING, liveness: { httpGet: { port: 'gone' } } }],
    [
      'sidecar does not declare port 8080',
      {},
      { pod: { initContainers: [{ name: 'logs', restartPolicy: 'Always' }] } },
      GUESSING,
    ],
    ['calls another host', { livenessProbe: { exec: { command: ['curl', '-f', 'http://front/health'] } } }, {}],
    [
      'calls a port of app',
      { livenessProbe: HEALTH },
      { pod: { initContainers: [{ name: 'logs', restartPolicy: 'Always', livenessProbe: HEALTH }] } },
    ],
    ['several ports of the container', {}, { around: [service(80, {}, 'a'), service(443, {}, 'b')] }],
    ['only a headless Service', {}, { kind: 'StatefulSet', around: [PEERS] }],
    [
      'serves only metrics',
      {},
      {
        others: [{ name: 'exporter', ports: [{ name: 'metrics', containerPort: 9113 }] }],
        around: [service('metrics')],
      },
    ],
    ['no-readiness is silenced', {}, { around: [service()], ...silence('no-readiness') }],
    ['no-probes is silenced', {}, silence('no-probes'), GUESSING],
    ['no-liveness is silenced', {}, silence('no-liveness'), GUESSING],
    [
      'delay-as-startup is silenced',
      { livenessProbe: { ...HEALTH, initialDelaySeconds: 60 } },
      silence('delay-as-startup'),
    ],
    ['every probe', { startupProbe: HEALTH, readinessProbe: HEALTH }, {}],
  ])('skips with "%s"', (words, app, setting, policy) => {
    expect(ensure(app, setting, policy).at(-1)).toEqual({ probes: null, skipped: expect.stringContaining(words) });
  });

  it('adds only what is lacking and can be posted, takes no time from a start, and then has no more to do', () => {
    const hasty = { liveness: null, startup: { periodSeconds: 1, timeoutSeconds: 1 }, readiness: HEALTH };
    const property = fc.property(
      anyContainer,
      fc.constantFrom(DEFAULT_POLICY, GUESSING, hasty),
      (container, policy) => {
        const { probes: added } = ensureProbes(container, policy, []);
        if (!added) return;
        const { probes } = container.spec;
        for (const type of Object.keys(added)) expect(probes[type]).toBeNull();
        expect(JSON.stringify(added)).not.toContain('hunter22');
        changeRequestSchema.parse({ containerId: container.id, probes: added });
        checkedEdits(container.control.destination, probes, added);
        const ensured = withEdits(container, added);
        expect(ensureProbes(ensured, policy, []).probes).toBeNull();
        if (added.liveness) expect(added.liveness).toEqual(policy.liveness);
        else
          for (const mode of ['refusal', 'hang'])
            expect(timeToStart(ensured, mode)).toBeGreaterThanOrEqual(timeToStart(container, mode));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});
