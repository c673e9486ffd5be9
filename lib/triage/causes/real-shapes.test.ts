import { describe, expect, it } from 'vitest';
import { HTTP_PROBE } from '@/fixtures/manifests';
import { crashing, httpStatus, looping, probeTest, REFUSED, TIMEOUT, unreadySince } from '@/fixtures/scenes';
import { pastOf, triageOf } from '@/fixtures/triage';

const verdictOf = (pod, scene, context) => triageOf([{ pods: [pod], ...scene }], context).verdicts.web;
const has = (words) => expect.stringContaining(words);
const exec = (...command) => ({ app: { livenessProbe: { exec: { command } }, ports: [{ containerPort: 6379 }] } });
const STARTUP = { probes: { startup: expect.any(Object) } };

describe('an exit', () => {
  it.each([
    [
      'login',
      'The app cannot log in to mysql:3306.',
      "jdbc:mysql://mysql:3306/shop: Access denied for user 'shop'@'192.0.2.7'",
    ],
    ['dns', 'The app cannot resolve the name of db.', 'Error: getaddrinfo ENOTFOUND db'],
    [
      'unreachable',
      'The app cannot reach 192.0.2.9:5432.',
      'panic: dial tcp 192.0.2.9:5432: connect: connection refused',
    ],
    ['missing-code', 'The app cannot load stripe.', "ModuleNotFoundError: No module named 'stripe'"],
    ['config', 'The app is missing the setting DB_URL.', "KeyError: 'DB_URL'"],
    [
      'port-in-use',
      'The app cannot listen: port 8080 is already in use.',
      'listen tcp 0.0.0.0:8080: bind: address already in use',
    ],
    ['lease-lost', 'The app exits because it lost its leader election lease.', 'F0115 main.go:9] leaderelection lost'],
  ])('for the reason %s says: %s', (reason, summary, line) => {
    expect(verdictOf(crashing(), { log: `starting\n${line}\n` })).toMatchObject({
      cause: 'crash',
      reason,
      summary,
      quote: line,
      remedy: null,
    });
  });

  it('with no known error quotes the likeliest line, and says that it is only that', () => {
    expect(verdictOf(crashing(), { log: 'fatal: the index is cold\nbye' })).toMatchObject({
      reason: null,
      summary: has('only a guess'),
      quote: 'fatal: the index is cold',
    });
  });

  it.each([
    'dial tcp db:5432: connect: connection refused, retrying\nconnected to database',
    'chmod: /var/run/app: Operation not permitted\nstarting',
  ])('is not put down to %j', (earlier) => {
    const quote = 'FATAL migration 42 did not apply';
    expect(verdictOf(crashing(), { log: `${earlier}\n${quote}` })).toMatchObject({ reason: null, quote });
  });

  it('tells nothing of a password that a driver took for a host', () => {
    const log = 'could not translate host name "ssw0rd-x9k@db" to address: Name or service not known';
    expect(JSON.stringify(verdictOf(crashing(), { log }))).not.toContain('x9k');
  });

  it('with code 0 is not put down to an error that the app got over', () => {
    const log = 'connect: connection refused\nconnected\nforking';
    expect(verdictOf(crashing(300, 0), { log })).toMatchObject({ reason: 'finished', quote: null });
  });

  it("is out of memory by the runtime's own word too", () => {
    expect(verdictOf(crashing(), { log: 'java.lang.OutOfMemoryError: Java heap space' }).cause).toBe('oom');
    expect(verdictOf(crashing())).toMatchObject({ cause: 'crash', confidence: 'likely' });
  });

  it('that is ambiguous keeps the cause of those before it', () => {
    const pod = { ...crashing(), ended: { at: 10, lived: 400, exitCode: 137 } };
    expect(verdictOf(pod, {}, { past: pastOf({ usualEnding: 'oom' }) })).toMatchObject({
      cause: 'oom',
      confidence: 'likely',
    });
  });
});

describe('a server that is killed while it answers', () => {
  it.each([
    ['LOADING Redis is loading the dataset in memory', exec('redis-cli', 'ping')],
    ['/var/run/postgresql:5432 - rejecting connections', exec('pg_isready')],
    [httpStatus(503), {}],
  ])('%j is starting slowly', (output, scene) => {
    expect(verdictOf(looping(output), scene)).toMatchObject({
      cause: 'slow-start',
      confidence: 'likely',
      remedy: STARTUP,
    });
  });

  it('NOAUTH wants a login', () => {
    expect(verdictOf(looping('NOAUTH Authentication required.'), exec('redis-cli', 'ping'))).toMatchObject({
      cause: 'auth-required',
      remedy: { workaround: true },
    });
  });

  it('that a password is wrong gets no weaker probe', () => {
    const pod = looping("error: 'Access denied for user 'root'@'localhost' (using password: YES)'");
    expect(verdictOf(pod, exec('mysqladmin', 'status'))).toMatchObject({ cause: 'auth-required', remedy: null });
  });

  it('in words of its own has the last of them quoted', () => {
    const pod = looping('INFO peers: 0\nnode is not ready: BGP not established\n');
    expect(verdictOf(pod, exec('node-check')).quote).toBe('node is not ready: BGP not established');
  });

  it('403 after passing for an hour is no mistake in the probe', () => {
    expect(verdictOf(looping(httpStatus(403), { lived: 3600, since: 20_000 }))).toMatchObject({
      cause: 'app-unhealthy',
      remedy: null,
    });
  });
});

describe('a stall', () => {
  const stalled = looping(TIMEOUT, { lived: 200, since: 2000 });

  it('that the app shuts down cleanly after gets a liveness probe that outlasts it, as a trial', () => {
    expect(verdictOf({ ...stalled, ended: { ...stalled.ended, exitCode: 0 } })).toMatchObject({
      cause: 'timeout',
      confidence: 'possible',
      alternatives: ['hang'],
      advice: has('Test the probe'),
      remedy: { label: 'Try: raise timeout 1 s → 42 s' },
    });
  });

  it('that the log puts down to a full queue is no hang', () => {
    const log = 'WARNING:waitress.queue:Task queue depth is 3';
    expect(verdictOf(stalled, { log })).toMatchObject({ cause: 'timeout', quote: log });
  });

  it('is likely a hang only once the app has ignored SIGTERM too', () => {
    expect(verdictOf(stalled)).toMatchObject({
      cause: 'hang',
      confidence: 'possible',
      alternatives: ['timeout'],
      remedy: null,
    });
    expect(verdictOf({ ...stalled, ended: { ...stalled.ended, exitCode: 137 } })).toMatchObject({
      cause: 'hang',
      confidence: 'likely',
    });
  });

  it('under a threshold of 1 is no hang', () => {
    const app = { livenessProbe: { ...HTTP_PROBE, failureThreshold: 1 } };
    const [failures, kills] = stalled.events;
    expect(
      verdictOf({ ...stalled, events: [{ ...failures, count: kills.count, first: kills.first }, kills] }, { app }),
    ).toMatchObject({
      cause: 'timeout',
      remedy: { probes: { liveness: { timeoutSeconds: 10, failureThreshold: 3 } } },
    });
  });

  it('that the server calls BUSY gets more attempts, since no timeout waits for that', () => {
    const { cause, remedy } = verdictOf(
      looping('BUSY Redis is busy running a script.', { lived: 200, since: 2000 }),
      exec('redis-cli', 'ping'),
    );
    expect([cause, remedy.probes]).toEqual(['timeout', { liveness: { failureThreshold: 7 } }]);
  });
});

describe('timeouts from the first attempt', () => {
  it('may be dropped packets', () => {
    expect(verdictOf(looping(TIMEOUT))).toMatchObject({
      cause: 'timeout',
      alternatives: expect.arrayContaining(['network']),
    });
  });

  it('may be refusals that grpc_health_probe has no time to report', () => {
    const pod = looping('command "grpc_health_probe -addr=:8080" timed out');
    expect(verdictOf(pod, exec('grpc_health_probe', '-addr=:8080'))).toMatchObject({
      cause: 'timeout',
      confidence: 'possible',
    });
  });
});

describe('a 400', () => {
  const rejected = looping(httpStatus(400));
  const log = "Invalid HTTP_HOST header: '192.0.2.1:8080'. You may need to add '192.0.2.1' to ALLOWED_HOSTS.";
  const HOST = { name: 'Host', value: 'shop.example.com' };

  it('is the Host header where the log says so, and never gets HTTPS', () => {
    expect(verdictOf(rejected, { log })).toMatchObject({
      cause: 'host-rejected',
      quote: log,
      remedy: null,
      alternatives: [],
    });
  });

  it('gets the Host that a sibling probe sends', () => {
    const app = { readinessProbe: { httpGet: { ...HTTP_PROBE.httpGet, httpHeaders: [HOST] } } };
    expect(verdictOf(rejected, { log, app }).remedy.probes).toMatchObject({
      liveness: { httpGet: { httpHeaders: [HOST] } },
    });
  });

  it('is TLS on a port that is named for it', () => {
    const app = { ports: [{ name: 'https', containerPort: 8080 }] };
    expect(verdictOf(rejected, { app })).toMatchObject({
      cause: 'tls-mismatch',
      remedy: { label: 'Use HTTPS instead of HTTP' },
    });
  });

  it('is otherwise in doubt until HTTPS is tested', () => {
    const after = (answer) => verdictOf(rejected, {}, { tests: [probeTest(answer, 0.1, { scheme: 'HTTPS' })] });
    expect(verdictOf(rejected)).toMatchObject({
      confidence: 'possible',
      alternatives: expect.arrayContaining(['tls-mismatch']),
      advice: has('HTTPS'),
    });
    expect(after(200)).toMatchObject({ cause: 'tls-mismatch', confidence: 'confirmed' });
    expect(after('tls')).toMatchObject({ cause: 'host-rejected', confidence: 'likely' });
  });
});

describe('a probe that calls the wrong thing', () => {
  it('is redirected, where it is refused on another port than its own', () => {
    const pod = looping('Get "https://192.0.2.1/": dial tcp 192.0.2.1:443: connect: connection refused');
    expect(verdictOf(pod)).toMatchObject({ cause: 'redirect', remedy: { label: has('X-Forwarded-Proto') } });
    expect(verdictOf(pod, {}, { tests: [probeTest(200, 0.1, { path: '/up' })] }).remedy.probes).toMatchObject({
      liveness: { httpGet: { path: '/up' } },
    });
  });

  it('speaks HTTP to gRPC', () => {
    const output = String.raw`Get "http://192.0.2.1:8080/healthz": net/http: HTTP/1.x transport connection broken: malformed HTTP response "\x00\x00\x06\x04\x00"`;
    expect(verdictOf(looping(output))).toMatchObject({
      cause: 'wrong-protocol',
      remedy: { probes: { liveness: { grpc: { port: 8080 } } } },
    });
  });

  it('speaks HTTP to a port that is named for another protocol, or that hangs up on HTTPS too', () => {
    const pod = looping(
      'Get "http://192.0.2.1:8080/healthz": read tcp 192.0.2.7:41174->192.0.2.1:8080: read: connection reset by peer',
    );
    const verdict = { cause: 'wrong-protocol', confidence: 'likely', remedy: { workaround: true } };
    expect(verdictOf(pod, { app: { ports: [{ name: 'mqtt', containerPort: 8080 }] } })).toMatchObject(verdict);
    expect(verdictOf(pod, {}, { tests: [probeTest('reset', 0.1, { scheme: 'HTTPS' })] })).toMatchObject(verdict);
  });

  it('is provisional until its log has been read', () => {
    expect(verdictOf(looping(REFUSED), {}, { logIsDue: true }).provisional).toBe(true);
    expect(verdictOf(looping(REFUSED)).provisional).toBe(false);
  });

  it('calls IPv6, where the app listens on IPv4', () => {
    const pod = { ...looping(REFUSED.replaceAll('192.0.2.1', '[2001:db8::7]')), status: { podIP: '2001:db8::7' } };
    expect(verdictOf(pod, { log: 'Listening on 0.0.0.0:8080' })).toMatchObject({ cause: 'ipv4-only', remedy: null });
  });

  it.each([45, 70_000])('waits on a port that is not declared, while liveness has passed for %i s', (age) => {
    const app = { ports: [{ containerPort: 8080 }], readinessProbe: { httpGet: { path: '/ready', port: 8181 } } };
    const events = [
      {
        message: `Readiness probe failed: ${REFUSED.replaceAll('8080', '8181')}`,
        count: 4,
        first: Math.max(40, age - 60),
        last: 1,
      },
    ];
    expect(verdictOf({ created: age, ready: false, events }, { app }).cause).toBe('wrong-port');
  });
});

describe('a probe that fails because a call does', () => {
  it('names what is called, and gets no button', () => {
    const log =
      'psycopg2.OperationalError: connection to server at "db" (192.0.2.9), port 5432 failed: timeout expired';
    expect(verdictOf(unreadySince(200, TIMEOUT), { app: { readinessProbe: HTTP_PROBE }, log })).toMatchObject({
      cause: 'dependency',
      reason: 'unreachable',
      summary: has('The app cannot reach db:5432'),
      remedy: null,
    });
  });

  it.each([
    'INFO:     192.0.2.7:51234 - "GET /me HTTP/1.1" 401 Unauthorized',
    '192.0.2.7 - - "GET /search?q=out of memory HTTP/1.1" 200 12',
    'INFO authentication failed for user bob\nINFO authentication failed for user eve',
    'http: TLS handshake error from 192.0.2.7:5512: remote error: tls: bad certificate',
    'dial tcp 192.0.2.9:5432: connect: connection refused\nlistening on :8080',
    'INFO Waiting for changelog lock\nINFO warming the cache',
  ])('is not one that logs %j', (log) => {
    expect(verdictOf(looping(TIMEOUT), { log })).toMatchObject({ cause: 'timeout', remedy: expect.any(Object) });
  });

  it('is not one whose traces cannot be sent', () => {
    const log = 'traces export: Post "http://collector:4318/v1/traces": connect: connection refused';
    expect(verdictOf(looping(TIMEOUT), { log }).cause).toBe('timeout');
  });
});

describe('a container that has recovered', () => {
  it('says so in the past tense, and ranks last', () => {
    const recovered = { started: 400, restarts: 3, ended: { at: 410, lived: 20, exitCode: 137, reason: 'OOMKilled' } };
    const unchecked = {
      events: [{ message: 'Liveness probe errored: exec: "curl": executable file not found in $PATH', first: 60 }],
    };
    const { assessments } = triageOf([{ pods: [recovered] }, { name: 'other', pods: [unchecked] }]);
    expect(assessments[0].verdict).toMatchObject({
      cause: 'oom',
      recovered: true,
      summary: has('The container has recovered after 3 restarts'),
    });
    expect(assessments[0].harm).toBeLessThan(assessments[1].harm);
  });
});
