import { describe, expect, it } from 'vitest';
import { autoscaler, budget, containersWith, ingress, service, withEdits } from '@/fixtures/audits';
import { ago, containerOf, NOW } from '@/fixtures/scenes';
import { traitsOf } from '../triage/causes/registry';
import { auditContainer } from './audit';
import { NOTHING_OBSERVED } from './observed';
import { RULES } from './registry';

const get = (path, more = {}) => ({ httpGet: { path, port: 'http', ...more } });
const run = (...command) => ({ exec: { command }, timeoutSeconds: 5 });
const sh = (script) => run('sh', '-c', script);
const SOUND = {
  ports: [{ name: 'http', containerPort: 8080 }],
  livenessProbe: get('/live'),
  readinessProbe: get('/ready'),
};
const live = (probe, more = {}) => ({ livenessProbe: { ...probe, ...more } });
const ready = (probe, more = {}) => ({ readinessProbe: { ...probe, ...more } });
const tuned = (more) => live(get('/live'), more);
const startup = (more) => ({ startupProbe: { ...get('/live'), ...more } });
const SERVED = { around: [service()] };
const UNSERVED = { around: [service(8080, { selector: { app: 'other' } })] };
const NO_READINESS = { readinessProbe: undefined };
const TCP = { tcpSocket: { port: 'http' } };
const failed = (probe, kind, seconds = 60) => ({ failures: [{ probe, kind, count: 7, lastAt: ago(seconds) }] });
const kills = (...seconds) => ({
  livenessKills: seconds.map((age, index) => ({ podUid: `p${index}`, at: NOW - age * 1000 })),
  killsInDay: { count: seconds.length, lastAt: NOW - Math.min(...seconds) * 1000 },
});
const headroom = (kind, risk, probe = 'liveness', limit = 1) => ({
  tuning: {
    headroom: { [kind]: { risk, probe, limit, summary: 'As measured.' } },
    evidence: { watchedSeconds: 86_400 },
    recommended: null,
  },
});

function audit(container, observed = {}) {
  return auditContainer(
    container,
    { ...NOTHING_OBSERVED, now: NOW, traits: observed?.cause ? traitsOf(observed.cause) : null, ...observed },
    { rules: {} },
  );
}

function build(app, { at = 0, flaws = [], misspelt, ...setting } = {}) {
  const container = containersWith({ ...SOUND, ...app }, setting)[at];
  return { ...container, spec: { ...container.spec, notes: { limits: {}, flaws, misspelt } } };
}

/** The one finding that each gives, words of its message, and how it differs from a sound container. */
const FAULTS = [
  ['critical invalid-probe', 'periodSeconds of the liveness probe is the text "5"', tuned({ periodSeconds: '5' })],
  ['critical invalid-probe', 'is the text "8080"', live(get('/live', { port: '8080', scheme: 'http' }))],
  ['critical invalid-probe', 'successThreshold of the liveness probe must be 1', tuned({ successThreshold: 2 })],
  ['critical invalid-probe', 'must specify a handler', live({})],
  [
    'critical waypoint-invalid-key',
    'timeout_seconds on line 7 should be timeout',
    {},
    { flaws: [{ kind: 'unknown-key', key: 'timeout_seconds', line: 7, meant: 'timeout' }] },
  ],
  [
    'warning misspelt-key',
    'periodSecond should be periodSeconds',
    {},
    { misspelt: [{ key: 'periodSecond', meant: 'periodSeconds' }] },
  ],
  ['warning waypoint-ignored-probe', 'block on line 4', {}, { flaws: [{ kind: 'ignored-block', line: 4 }] }],
  [
    'critical port-name-unknown',
    '(it has http), so a hung container is never restarted',
    live(get('/', { port: 'web' })),
  ],
  [
    'critical port-name-unknown',
    'UDP port, so the container never becomes ready',
    { ports: [{ name: 'http', containerPort: 53, protocol: 'UDP' }] },
  ],
  ['critical exec-cannot-run', 'whole command line', live(run('cat /tmp/ok'))],
  [
    'critical exec-cannot-run',
    'not in the image',
    live(run('check')),
    {},
    { ...failed('liveness', 'exec-missing'), trouble: 'unchecked' },
  ],
  ['critical probe-host', 'is the node', live(get('/live', { host: '127.0.0.1' }))],
  ['warning probe-host', 'connects to db', live(get('/live', { host: 'db' }))],
  [
    'warning killed-while-starting',
    "20 s after the container starts, but the readiness probe's initial delay suggests that startup takes 60 s",
    ready(get('/ready'), { initialDelaySeconds: 60 }),
  ],
  ['warning killed-while-starting', 'too little room', {}, {}, headroom('start', 'tight')],
  ['critical killed-while-starting', 'needs longer', {}, {}, { cause: 'slow-start', trouble: 'restarting' }],
  [
    'critical killed-together',
    'guard cannot prevent',
    {},
    { around: [budget({ unhealthyPodEvictionPolicy: 'AlwaysAllow' })] },
    kills(10, 200),
  ],
  ['warning killed-together', '2 of 2 pods', {}, {}, kills(7000, 7100)],
  ['warning liveness-dependency', 'readiness endpoint', live(get('/readyz'))],
  ['warning liveness-dependency', '/actuator/health', live(get('/actuator/health/?x'))],
  ['warning liveness-dependency', 'another host, db.shop', live(run('pg_isready', '-h', 'db.shop'))],
  ['warning one-failure-kills', 'over 1 s', tuned({ failureThreshold: 1 }), SERVED],
  [
    'critical one-failure-kills',
    'over 1 s',
    tuned({ failureThreshold: 1 }),
    {},
    { ...kills(5), trouble: 'restarting', cause: 'timeout' },
  ],
  ['warning short-stall-kills', 'A stall of 7 s', tuned({ periodSeconds: 3 }), SERVED],
  ['info short-stall-kills', 'A stall of 7 s', live(TCP, { periodSeconds: 3 })],
  ['warning short-stall-kills', 'would end by itself', {}, {}, headroom('stall', 'tight')],
  ['info same-as-readiness', 'gRPC', { ...live({ grpc: { port: 8080 } }), ...ready({ grpc: { port: 8080 } }) }, SERVED],
  ['warning same-as-readiness', 'stalls for 21 s', ready(get('live', { scheme: 'HTTP' })), SERVED],
  [
    'info same-as-readiness',
    'TCP on port http (8080)',
    { ...live(TCP), ...ready({ tcpSocket: { port: 8080 } }) },
    UNSERVED,
  ],
  ['warning killed-before-unready', 'after 21 s', ready(get('/ready'), { failureThreshold: 6 }), SERVED],
  ['warning no-readiness', 'front sends requests to port 8080', NO_READINESS, { around: [service(), autoscaler()] }],
  ['warning no-readiness', 'port 8080', NO_READINESS, { ...SERVED, others: [{ name: 'b', ...ready(run('ok')) }] }],
  ['info no-readiness', 'scrapes', NO_READINESS, { around: [service('http', {}, 'web-metrics')] }],
  ['warning hpa-counts-warm-up', 'scaler', NO_READINESS, { around: [autoscaler()] }],
  [
    'warning hpa-counts-warm-up',
    '5 min',
    startup({ failureThreshold: 55 }),
    { around: [autoscaler()] },
    { startSeconds: 310 },
  ],
  ['warning exec-needs-shell', '"|"', live(run('status', '|', 'grep', 'up'))],
  ['warning exec-overruns', 'after 5 s, but its command may wait 9 s', live(sh('timeout -s 9 9 check'))],
  ['warning exec-timeout', '1 s to start', live(run('check'), { timeoutSeconds: 1 })],
  ['info exec-timeout', '1 s to start', live(run('cat', '/ok'), { timeoutSeconds: 1 })],
  [
    'warning unexpanded-variable',
    'header',
    live(get('/live', { httpHeaders: [{ name: 'Authorization', value: 'Bearer $(T)' }] })),
  ],
  [
    'warning unexpanded-variable',
    '$(USER)',
    { ...live(run('check', '$(USER)')), env: [{ name: 'USER', valueFrom: {} }] },
  ],
  ['warning cannot-fail', 'always succeeds', live(run('/bin/true'))],
  ['warning cannot-fail', 'ends in "true"', live(sh('check || true'))],
  ['warning cannot-fail', 'without --fail', live(run('curl', '-s', 'http://localhost/live'))],
  ['warning mesh-hides-tcp', 'Linkerd', live(TCP), { podAnnotations: { 'linkerd.io/inject': 'enabled' } }],
  [
    'warning mesh-hides-tcp',
    'Istio',
    live(TCP),
    { podAnnotations: { 'sidecar.istio.io/rewriteAppHTTPProbers': 'false' } },
  ],
  ['warning secret-in-probe', 'in its command', live(run('redis-cli', '-a', 'hunter22', 'ping'))],
  ['warning secret-in-probe', 'in its path', live(get('/live?token=hunter22'))],
  [
    'warning peer-deadlock',
    'the 3 pods',
    ready(run('etcdctl', 'endpoint', 'health')),
    { kind: 'StatefulSet', spec: { replicas: 3 }, ...UNSERVED },
  ],
  ['warning prestop-outlasts-grace', 'sleeps 30 s', { lifecycle: { preStop: sh('sleep 30') } }],
  ['info tight-timeout', 'limit of 0.2', { resources: { limits: { cpu: 0.2 } } }],
  ['warning tight-timeout', 'healthy pod unready', {}, {}, headroom('response', 'tight', 'readiness')],
  ['warning exec-timeout', 'too little room', live(run('check')), {}, headroom('response', 'tight')],
  ['warning lax-probe', 'a hung container', {}, {}, headroom('hang', 'lax', 'liveness', 600)],
  ['info lax-probe', 'a hung container', {}, {}, headroom('hang', 'lax', 'liveness', 90)],
  ['info lax-probe', 'stuck in startup', {}, {}, headroom('start', 'lax', 'startup')],
  ['info lax-probe', '6 min 1 s to notice', tuned({ periodSeconds: 60, failureThreshold: 6 })],
  ['warning tight-timeout', 'only 1 s', {}, {}, failed('liveness', 'timeout')],
  [
    'critical tight-timeout',
    'only 1 s',
    {},
    {},
    { ...failed('liveness', 'timeout'), trouble: 'restarting', cause: 'timeout' },
  ],
  ['info port-undeclared', 'port 8081, but the container declares 8080', live(get('/live', { port: 8081 }))],
  [
    'critical port-undeclared',
    '8081',
    live(get('/live', { port: 8081 })),
    {},
    { ...failed('liveness', 'refused'), trouble: 'restarting', cause: 'wrong-port' },
  ],
  ['warning costly-exec', 'mongosh, a whole runtime, every 10 s', live(sh('A=1 exec /bin/mongosh --eval 1'))],
  ['info costly-exec', 'every 2 s', ready(run('ok'), { periodSeconds: 2, timeoutSeconds: 2 })],
  ['info port-undeclared', 'port 8081', { args: ['--upstream=db:8081'], ...live(get('/live', { port: 8081 })) }],
  ['warning liveness-dependency', 'another host, db', live(sh('check "a #" $# && curl -f http://db/ # Ours.'))],
  ['info liveness-on-metrics', 'over 1 s', live(get('/metrics'))],
  ['info shallow-liveness', 'only runs ps', live(sh('ps ax | grep web'))],
  ['info delay-as-startup', 'waits 6 min', tuned({ initialDelaySeconds: 360 })],
  ['info startup-adds-no-time', 'after 20 s', startup({})],
  [
    'info start-outlasts-rollout',
    'failed after 5 min',
    startup({ failureThreshold: 30 }),
    { spec: { progressDeadlineSeconds: 300, minReadySeconds: 10 } },
  ],
  ['info timeout-over-period', 'every 15 s, not every 10 s', tuned({ timeoutSeconds: 15 })],
  ['info slow-restart', '10 min', {}, { pod: { terminationGracePeriodSeconds: 600 } }],
  ['info liveness-ends-job', 'Never', {}, { kind: 'Job', pod: { restartPolicy: 'Never' } }],
  [
    'info readiness-side-port',
    'checks port 9090',
    {
      ports: [...SOUND.ports, { name: 'admin', containerPort: 9090 }],
      ...ready(get('/actuator/health/readiness', { port: 'admin' })),
    },
    SERVED,
  ],
  [
    'info sidecar-gates-traffic',
    'front',
    {},
    { ...SERVED, at: 1, others: [{ name: 'logs', ...live(run('a')), ...ready(run('b')) }] },
  ],
  ['info no-probes', 'counts as ready', { ...NO_READINESS, livenessProbe: undefined }],
  ['info no-liveness', 'stays unready', { livenessProbe: undefined }],
  ['info ungated-rollout', 'so a rollout counts', NO_READINESS, UNSERVED],
  ['info ungated-rollout', 'any Service that selects the pod', NO_READINESS],
  ['info ungated-rollout', 'a rollout', NO_READINESS, { around: [service(8080, { publishNotReadyAddresses: true })] }],
  ['info no-drain', 'Ingress door', {}, { around: [service(), ingress()] }],
  ['info port-by-number', '"http"', live(get('/live', { port: 8080 }))],
  ['info pdb-blocks-drain', 'guard', {}, { around: [budget()] }],
  [
    'critical keeps-failing',
    'so its pod gets no traffic',
    {},
    SERVED,
    { ...failed('readiness', 'refused'), trouble: 'unready' },
  ],
  ['critical keeps-failing', 'is not ready.', {}, UNSERVED, { ...failed('readiness', 'refused'), trouble: 'unready' }],
  ['warning keeps-failing', 'intermittently.', {}, SERVED, { ...failed('liveness', 'refused'), trouble: 'flapping' }],
  [
    'critical keeps-failing',
    'Wrong path',
    {},
    {},
    { ...failed('liveness', 'http-status'), trouble: 'restarting', cause: 'wrong-path' },
  ],
].map(([finding, words, app, setting, observed]) => ({ finding, words, app, setting, observed }));

const SOUND_TOO = [
  ['nothing amiss', {}, SERVED],
  [
    'a shared call with a more patient liveness probe',
    { ...tuned({ failureThreshold: 6 }), ...ready(get('/live')) },
    SERVED,
  ],
  ['a slow readiness probe that no Service heeds', ready(get('/ready'), { failureThreshold: 6 }), UNSERVED],
  ['a Job with no probes', { ...NO_READINESS, livenessProbe: undefined }, { kind: 'CronJob', ...SERVED }],
  [
    'an expression for a number',
    { ...tuned({ failureThreshold: 'var.tries', periodSeconds: 1 }), resources: {} },
    SERVED,
  ],
  ['an expression for a port or a path', live(get('${path}/ready', { port: '{{ .Values.port }}' }))],
  [
    'an expression for a declared port',
    { ports: [{ name: '${name}', containerPort: '${port}' }], ...ready(get('/', { port: 1 })) },
  ],
  ['localhost on the host network', live(get('/live', { host: '127.0.0.1' })), { pod: { hostNetwork: true } }],
  ['a Windows path', live(run('C:\\Program Files\\check.exe'))],
  ['a literal variable', { ...live(run('check', '$(USER)')), env: [{ name: 'USER', value: 'me' }] }],
  ["a shell's own variables", live(sh('redis-cli -h $(hostname) -a "$PASSWORD" ping'))],
  ['a key file', live(run('check', '--key', '/tls/tls.key'))],
  ['a session cookie', live(get('/live', { httpHeaders: [{ name: 'Cookie', value: 'session=probe-1' }] }))],
  ['a URL in a comment', live(sh("# It isn't https://docs.example.com/mds\ncheck # http://db/"))],
  ['a comment in a script behind env', live(run('env', '-i', 'sh', '-c', '\n# https://docs.example.com/\ncheck'))],
  ...[
    ['--health-probe-bind-address=:8081'],
    ['--health-port', '8081'],
    ['--listen', '0.0.0.0:8081'],
    ['--urls=http://+:8081'],
    ['-p', '8081'],
    ['PORT=8081'],
  ].map((args) => [`a port that ${args[0]} names`, { args, ...live(get('/live', { port: 8081 })) }]),
  ['curl that fails', live(run('curl', '-sSf', 'http://localhost:8080/live'))],
  ['curl with a header', live(run('curl', '-f', '-H', 'Host: shop', 'http://localhost/live'))],
  ['curl that is checked', live(sh('curl -s http://127.0.0.1/live | grep -q up'))],
  ['a script with a way to fail', live(sh('check || exit 1\nexit 0'))],
  ['a script that stops at an error', live(run('sh', '-ec', 'check\nexit 0'))],
  ["a program's own timeout flag", live(run('check', '--timeout', '3000'))],
  [
    'peers that start together',
    ready(run('etcdctl', 'endpoint', 'health')),
    { kind: 'StatefulSet', spec: { replicas: 3, podManagementPolicy: 'Parallel' }, ...UNSERVED },
  ],
  [
    'a hook that drains',
    { lifecycle: { preStop: { sleep: { seconds: 5 } } } },
    { around: [service(8080, { type: 'LoadBalancer' })] },
  ],
  [
    'an autoscaler on memory',
    startup({ failureThreshold: 55 }),
    { around: [autoscaler({ metrics: [{ resource: { name: 'memory' } }] })] },
    { startSeconds: 310 },
  ],
  ["a mesh's proxy", {}, { at: 1, others: [{ name: 'istio-proxy' }] }],
  ['timeouts of long ago', {}, {}, failed('liveness', 'timeout', 200_000)],
  ['kills far apart', {}, {}, kills(10, 1000)],
  [
    'a shared call that outlasts any stall',
    { ...tuned({ periodSeconds: 30 }), ...ready(get('/live'), { periodSeconds: 30 }) },
    SERVED,
  ],
  ['little CPU, where responses are fast', { resources: {} }, {}, headroom('response', 'fine')],
  ['a short period, where nothing stalls', tuned({ periodSeconds: 3 }), SERVED, headroom('stall', 'fine')],
  ['a long delay, where starts fit', tuned({ initialDelaySeconds: 60 }), {}, headroom('start', 'fine')],
  ...['metrics', 'redis-exporter', 'kube-rbac-proxy'].map((name) => [
    `a sidecar named ${name} with no readiness probe`,
    {},
    { at: 1, around: [service(9121)], others: [{ name, ports: [{ containerPort: 9121 }], ...live(run('ok')) }] },
  ]),
].map(([name, app, setting, observed]) => ({ name, app, setting, observed }));

describe('the rules', () => {
  it.each(FAULTS)('give $finding: $words', ({ finding, words, app, setting, observed }) => {
    const container = build(app, setting);
    const findings = audit(container, observed);
    expect(findings.map(({ severity, rule }) => `${severity} ${rule}`)).toEqual([finding]);
    const [{ rule, message, evidence, fix }] = findings;
    expect(message).toContain(words);
    expect(evidence !== null).toBe(observed !== undefined);
    expect(JSON.stringify(findings)).not.toContain('hunter22');
    if (!fix) return;
    const left = audit(withEdits(container, fix.probes), observed);
    expect(left.map((other) => other.rule)).not.toContain(rule);
    expect(left.map((other) => other.severity)).not.toContain('critical');
  });

  it.each(SOUND_TOO)('say nothing of $name', ({ app, setting, observed }) => {
    expect(audit(build(app, setting), observed)).toEqual([]);
  });

  it('each have a case, a short id of their own, and a place after those that they yield to', () => {
    const ids = RULES.map(({ id }) => id);
    expect([...new Set(FAULTS.map(({ finding }) => finding.split(' ')[1]))].sort()).toEqual(ids.toSorted());
    for (const [index, { id, yieldsTo = [] }] of RULES.entries()) {
      expect(id).toMatch(/^[a-z-]{1,24}$/);
      expect(RULES.slice(0, index)).toEqual(expect.arrayContaining([...yieldsTo]));
    }
  });

  it('trust running pods over what is written', () => {
    const app = { ...SOUND, ...live(get('/live', { port: 8081 })), resources: { requests: { cpu: 1 } } };
    expect(audit(containerOf({ app, pods: [{}] }), { startSeconds: 90 })).toEqual([]);
  });

  it('report many restarts only while they are recent', () => {
    const rulesAfter = (at) =>
      audit(containerOf({ app: SOUND, pods: [{ restarts: 6, ended: { at, exitCode: 1 } }] })).map(({ rule }) => rule);
    expect(rulesAfter(60)).toContain('keeps-failing');
    expect(rulesAfter(200_000)).not.toContain('keeps-failing');
  });
});

describe('a finding', () => {
  it.each([
    run('check', '--password', 'ab://SeCrEt'),
    run('check', '--password', 'x$(SeCrEt)y'),
    get('/live', { httpHeaders: [{ name: 'Authorization: Bearer SeCrEt', value: 'x' }] }),
    get('/live', { host: 'user:SeCrEt@db' }),
  ])('quotes no secret of %j', (probe) => {
    const findings = audit(build(live(probe)));
    expect(findings).not.toEqual([]);
    expect(findings.map(({ message }) => message).join()).not.toContain('SeCrEt');
  });

  it.each([
    ['a flag that only looks like a host', live(sh('df -h data && curl -f localhost:8080'))],
    [
      'probes that differ only in their timeouts',
      { ...tuned({ timeoutSeconds: 3 }), ...ready(get('/ready'), { timeoutSeconds: 5 }) },
    ],
  ])('is not made of %s', (_, app) => {
    expect(audit(build(app, SERVED)).filter(({ severity }) => severity !== 'info')).toEqual([]);
  });
});
