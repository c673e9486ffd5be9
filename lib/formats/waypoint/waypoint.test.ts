import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anySaving, anyText, containersOf, entriesIn, hclFixture, realFiles, withProbes } from '../../../fixtures/hcl';
import { waypoint } from './waypoint';

const BASKET = hclFixture('waypoint.hcl');
const DEFAULTS = { initialDelaySeconds: 5, timeoutSeconds: 5, failureThreshold: 30 };
const TCP = { tcpSocket: { port: 3000 }, ...DEFAULTS };
const PROBE = { httpGet: { path: '/healthz', port: 3000 }, ...DEFAULTS, initialDelaySeconds: 20, timeoutSeconds: 3 };

const app = (inside) => `app "a" {\n  deploy {\n    use "kubernetes" {\n${inside}    }\n  }\n}\n`;
const inContainer = (inside) => `pod {\ncontainer {\n${inside}}\n}\n`;
const containersIn = async (text) => containersOf((await entriesIn(waypoint, text))[0].manifest);
const withProbe = (text, probe, container?) =>
  withProbes(waypoint, text, { liveness: probe, readiness: probe }, container);

describe('reading Waypoint', () => {
  it('reads the real file as expected.json has it', async ({ skip }) => {
    for (const { text, expected } of realFiles('waypoint', skip)) {
      const read = (await containersIn(text)).map(({ name, livenessProbe }) => [name, livenessProbe]);
      expect(read).toEqual(
        expected.apps.map((one) => [one.app, { httpGet: { path: one.probe_path, port: 3000 }, ...DEFAULTS }]),
      );
    }
  });

  it.each([
    ['', TCP],
    ['service_port = var.port\n', { ...TCP, tcpSocket: { port: '${var.port}' } }],
    [inContainer('port {\nname = "a"\nport = 81\n}\nprobe { timeout = 0 }\n'), { ...TCP, tcpSocket: { port: 81 } }],
    [inContainer('probe { timeout = var.t }\n'), { ...TCP, timeoutSeconds: 'var.t' }],
    [`probe { timeout = 9 }\n${inContainer('probe_path = "/a"\n')}`, TCP],
  ])('gives both probes what Waypoint makes of %j', async (inside, probe) => {
    const [{ livenessProbe, readinessProbe }] = await containersIn(app(inside));
    expect([livenessProbe, readinessProbe]).toEqual([probe, probe]);
  });

  it('gives a sidecar probes only if it has a port', async () => {
    expect((await containersIn(BASKET)).map(({ livenessProbe }) => livenessProbe)).toEqual([PROBE, undefined]);
    const text = BASKET.replace('name = "logs"', 'name = "logs"\nport { port = 3000 }');
    expect(await withProbe(text, { ...TCP, timeoutSeconds: 2 }, 1)).toContain('timeout = 2');
  });

  it.each([
    ['probe { timeout = 9 }\n', { kind: 'ignored-block', line: 4, numbers: { timeoutSeconds: 9 } }],
    [`probe {}\n${inContainer('probe {}\n')}`, { kind: 'set-twice', key: 'probe' }],
    [inContainer('probe { failure_threshhold = 2 }\n'), { kind: 'unknown-key', line: 6, meant: 'failure_threshold' }],
    [inContainer('probe { timeout_seconds = 2 }\n'), { meant: 'timeout' }],
    [inContainer('probe { initial_delay_seconds = 2 }\n'), { meant: 'initial_delay' }],
    [inContainer('probe { success_threshold = 2 }\n'), { meant: null }],
    ['probe_delay = 2\n', { meant: 'initial_delay in a probe block' }],
    ['pod { probe_path = "/" }\n', { meant: 'probe_path in the container block' }],
  ])('flags %j', async (inside, flaw) => {
    const [entry] = await entriesIn(waypoint, app(inside));
    expect(entry.notesOn(['spec', 'template', 'spec', 'containers', { name: 'a' }]).flaws).toMatchObject([flaw]);
  });

  it('passes over other platforms', async () => {
    expect(await entriesIn(waypoint, app('').replace('kubernetes', 'docker'))).toEqual([]);
  });
});

describe('editing Waypoint', () => {
  it('changes only the number', async () => {
    expect(await withProbe(BASKET, { ...PROBE, timeoutSeconds: 8 })).toBe(BASKET.replace('3 #', '8 #'));
  });

  it('writes numbers where later releases read them, and moves an ignored block there', async () => {
    const moved = app(
      '      pod {\n        container {\n          probe {\n            timeout = 9\n          }\n        }\n      }\n',
    );
    for (const inside of ['', '      probe {\n        timeout = 7\n      }\n']) {
      expect(await withProbe(app(inside), { ...TCP, timeoutSeconds: 9 })).toBe(moved);
    }
  });

  it.each(['\n', '\r\n'])('moves every comment with an ignored block, where lines end in %j', async (newline) => {
    const block = `# Above.
/* Above too. */
probe { // Open.
  # The cache is cold.
  timeout       = "9" # Slow.

  initial_delay = 5
  /* Last,
     and long. */
} # After.
`;
    const indented = (depth) => block.replace(/^(?=.)/gm, ' '.repeat(depth));
    const other = '      replicas = 2 # Stays.\n\n';
    const [before, after] = [
      other + indented(6),
      `${other}      pod {\n        container {\n${indented(10)}        }\n      }\n`,
    ].map((inside) => app(inside).replaceAll('\n', newline));
    expect(await withProbe(before, { ...TCP, timeoutSeconds: 9 })).toBe(after);
  });

  it.each([
    [BASKET, { liveness: { ...PROBE, timeoutSeconds: 8 } }, 'cannot differ', 'timeout       = 8'],
    [BASKET, { liveness: { ...PROBE, periodSeconds: 8 } }, 'cannot set the period', 'initial_delay = 20'],
    [BASKET, { liveness: { ...PROBE, httpGet: { path: '/', port: 81 } } }, 'first port', 'probe_path = "/"'],
    [BASKET, { startup: PROBE }, 'cannot make a startup probe', 'pod {'],
    [
      app(inContainer('probe { timeout = var.t }\n')),
      { liveness: TCP, readiness: TCP },
      'line 6 is an expression',
      'timeout = 5',
    ],
    [
      app('probe { timeout = 9 }\n'),
      { liveness: { ...TCP, failureThreshold: 2 }, readiness: { ...TCP, failureThreshold: 2 } },
      'ignore the probe block on line 4',
      'timeout           = 9',
    ],
  ])('refuses edit %#, with a snippet', async (text, probes, reason, snippet) => {
    const error = await withProbes(waypoint, text, probes).catch((refusal) => refusal);
    expect(error).toMatchObject({ code: 'locked', message: expect.stringContaining(reason) });
    expect(error.details.snippet).toContain(snippet);
  });

  it('reads any edit back, whatever its path, with every byte outside the use block the same', async () => {
    const number = fc.integer({ min: 1, max: 6 });
    const numbers = fc.record({ initialDelaySeconds: number, timeoutSeconds: number, failureThreshold: number });
    const anyProbe = fc.tuple(anyText, numbers).map(([path, timing]) => ({
      ...(path ? { httpGet: { path, port: 3000 } } : { tcpSocket: { port: 3000 } }),
      ...timing,
    }));
    const starts = [
      BASKET,
      app(''),
      app('      probe_path = "/" # é\n      pod {}\n'),
      app('').replace('{\n    }', '{}'),
    ];
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...starts),
        anySaving,
        anyProbe,
        anyProbe,
        async (start, save, first, second) => {
          const text = save(start);
          const edited = await withProbe(await withProbe(text, first), second);
          const [head, tail] = [text.split('"kubernetes"')[0], /\}\s+\}\s+\}\s*$/.exec(text)[0]];
          expect([edited.slice(0, head.length), edited.slice(-tail.length)]).toEqual([head, tail]);
        },
      ),
      { seed: 1, numRuns: 40 },
    );
  });
});
