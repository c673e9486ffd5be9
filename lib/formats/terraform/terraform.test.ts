import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anySaving, anyText, containersOf, entriesIn, hclFixture, realFiles, withProbes } from '../../../fixtures/hcl';
import { expressionAsText } from '../../model/health-check/expression';
import { timingOf } from '../../model/probe/probe';
import { terraform } from './terraform';

const ORDERS = hclFixture('main.tf');
const LIVENESS = { grpc: { port: '${var.port}' }, timeoutSeconds: 1, periodSeconds: 'var.period' };

const typed = (inside) =>
  `resource "kubernetes_pod_v1" "a" {\n  spec {\n    container {\n      name = "a" # é\n${inside}    }\n  }\n}\n`;
const untyped = (inside) =>
  `resource "kubernetes_manifest" "a" {\n  manifest = {\n    apiVersion = "v1"\n    "kind" = "Pod"\n    spec = {\n      containers = [{\n        name = "a" # é\n${inside}      }]\n    }\n  }\n}\n`;
const containerIn = async (text) => containersOf((await entriesIn(terraform, text))[0].manifest)[0];
async function handlerLimitIn(text) {
  const [entry] = await entriesIn(terraform, text);
  const { name } = containersOf(entry.manifest)[0];
  return entry.notesOn(['spec', 'containers', { name }]).limits.liveness.handler;
}
const refusalOf = (text, probes) => withProbes(terraform, text, probes).catch((error) => error);

describe('reading Terraform', () => {
  it('reads the real files as expected.json has them', async ({ skip }) => {
    const shown = (_, value) => (value?.expr ? expressionAsText(value.expr) : value);
    for (const { text, expected } of realFiles('terraform-kubernetes', skip)) {
      const read = (await entriesIn(terraform, text)).flatMap((entry) =>
        (containersOf(entry.manifest) ?? []).map(({ name, ports, livenessProbe, readinessProbe, startupProbe }) => {
          const [, type, , label] = text.split('\n')[entry.lineOf([]) - 1].split('"');
          return { resource: `${type}.${label}`, container: name, ports, livenessProbe, readinessProbe, startupProbe };
        }),
      );
      expect(read).toEqual(JSON.parse(JSON.stringify(expected.containers), shown));
    }
  });

  it.each([
    ['deployment', 'Deployment', 'spec.template.spec'],
    ['stateful_set_v1', 'StatefulSet', 'spec.template.spec'],
    ['daemonset', 'DaemonSet', 'spec.template.spec'],
    ['daemon_set_v1', 'DaemonSet', 'spec.template.spec'],
    ['replication_controller_v1', 'ReplicationController', 'spec.template.spec'],
    ['job', 'Job', 'spec.template.spec'],
    ['cron_job_v1', 'CronJob', 'spec.job_template.spec.template.spec'],
    ['pod', 'Pod', 'spec'],
  ])('reads kubernetes_%s', async (type, kind, path) => {
    const blocks = [
      `resource "kubernetes_${type}" "a"`,
      ...path.split('.'),
      'container',
      'startup_probe',
      'tcp_socket',
    ];
    const [{ manifest }] = await entriesIn(
      terraform,
      `${blocks.join(' {\n')} {\nport = "80"\n${'}\n'.repeat(blocks.length)}`,
    );
    expect(manifest.kind).toBe(kind);
    expect(containersOf(manifest)[0].startupProbe).toEqual({ tcpSocket: { port: 80 } });
  });

  it('shows expressions as written, and knows the line of each field', async () => {
    const [deployment, service] = await entriesIn(terraform, ORDERS);
    expect(deployment.manifest.spec.replicas).toBe('var.replicas');
    expect(containersOf(deployment.manifest)[0].livenessProbe).toEqual(LIVENESS);
    expect(service.manifest.spec.selector).toEqual({ '${local.labels}': '${local.labels}' });
    const container = ['spec', 'template', 'spec', 'containers', { name: 'app' }];
    const paths = [['readinessProbe'], ['livenessProbe'], ['livenessProbe', 'periodSeconds']];
    expect(paths.map((path) => deployment.lineOf([...container, ...path]))).toEqual([21, 30, 34]);
  });

  const dynamic = (name, inside) => `dynamic "${name}" {\nfor_each = var.each\ncontent {\n${inside}}\n}\n`;

  it('reads a dynamic probe as one that is there, and refuses to edit it', async () => {
    const text = typed(dynamic('liveness_probe', 'timeout_seconds = 2\ngrpc { port = liveness_probe.value }\n'));
    const { livenessProbe } = await containerIn(text);
    expect(livenessProbe).toEqual({ timeoutSeconds: 2, grpc: { port: '${liveness_probe.value}' } });
    for (const probes of [
      { liveness: { ...livenessProbe, timeoutSeconds: 3 } },
      { liveness: null },
      { startup: livenessProbe },
    ]) {
      expect(await refusalOf(text, probes)).toMatchObject({
        code: 'locked',
        message: expect.stringContaining('dynamic'),
      });
    }
  });

  it('leaves the handler unknown where expressions choose it, and edits the numbers beside it', async () => {
    const text = typed(`liveness_probe {\n${dynamic('grpc', 'port = 1\n')}${dynamic('tcp_socket', 'port = 1\n')}}\n`);
    expect((await containerIn(text)).livenessProbe).toEqual({});
    expect(await handlerLimitIn(text)).toContain('An expression');
    await withProbes(terraform, text, { liveness: { timeoutSeconds: 4 } });
    expect(await refusalOf(text, { liveness: { grpc: { port: 2 } } })).toMatchObject({ code: 'locked' });
  });

  it.each([untyped('livenessProbe = var.probe\n'), untyped('').replace(/spec = [^]*\}\]\n +\}/, 'spec = merge(a, b)')])(
    'takes no default for a probe that an expression hides: %#',
    async (text) => {
      const { livenessProbe } = await containerIn(text);
      expect([timingOf(livenessProbe), await handlerLimitIn(text)]).toEqual([null, expect.any(String)]);
    },
  );

  it('finds nothing, and no fault, in files about other things', async () => {
    const others = [
      '',
      'a = 1\n',
      'data "kubernetes_pod" "a" {}',
      'resource "kubernetes_manifest" "a" { manifest = b }',
    ];
    for (const text of others) expect(await entriesIn(terraform, text)).toEqual([]);
  });
});

describe('editing Terraform', () => {
  it('changes a literal beside an expression, and nothing else', async () => {
    const edited = await withProbes(terraform, ORDERS, { liveness: { ...LIVENESS, timeoutSeconds: 5 } });
    expect(edited).toBe(ORDERS.replace('1 # tight', '5 # tight'));
  });

  it('copies an expression to a new probe as an expression, and takes it out again', async () => {
    const added = await withProbes(terraform, ORDERS, { startup: { grpc: LIVENESS.grpc, failureThreshold: 30 } });
    expect(added).toContain(
      'startup_probe {\n            failure_threshold = 30\n\n            grpc {\n              port = var.port\n',
    );
    expect(await withProbes(terraform, added, { startup: null })).toBe(ORDERS);
  });

  it.each([
    [{ ...LIVENESS, periodSeconds: 20 }, 'line 34 is an expression', 'period_seconds  = 20'],
    [{ ...LIVENESS, grpc: { port: 80 } }, 'line 31 is an expression', 'period_seconds  = var.period'],
    [{ ...LIVENESS, timeoutSeconds: 'var.other' }, 'not write new expressions', 'timeout_seconds'],
    [null, 'line 34 is an expression', '# Remove its liveness_probe.'],
    [{ ...LIVENESS, timeoutSeconds: 0 }, 'rejects 0 for timeout_seconds', 'port = var.port'],
    [{ ...LIVENESS, terminationGracePeriodSeconds: 5 }, 'kubernetes_manifest', 'terminationGracePeriodSeconds = 5'],
  ])('refuses %j', async (liveness, reason, snippet) => {
    const error = await refusalOf(ORDERS, { liveness });
    expect(error).toMatchObject({ code: 'locked', message: expect.stringContaining(reason) });
    expect(error.details.snippet).toContain(snippet);
  });

  it('masks the secrets of a snippet', async () => {
    const httpGet = { port: 80, httpHeaders: [{ name: 'Authorization', value: 'Bearer hunter22' }] };
    const { details } = await refusalOf(ORDERS, { liveness: { httpGet } });
    expect(details.snippet).toMatch(/Authorization"\n +value = "\[masked/);
  });

  const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
  const port = fc.constantFrom(80, 8080, 'http');
  const httpHeaders = fc.array(fc.record({ name: fc.constantFrom('A', 'B'), value: anyText }), {
    minLength: 1,
    maxLength: 3,
  });
  const anyHandler = fc.oneof(
    fc.record({ httpGet: some({ port, path: anyText, httpHeaders }) }),
    fc.record({ tcpSocket: some({ port }) }),
    fc.record({ grpc: some({ port, service: anyText }) }),
    fc.record({ exec: fc.record({ command: fc.array(anyText, { maxLength: 3 }) }) }),
  );
  const number = fc.integer({ min: 1, max: 3 });
  const numbers = some({ initialDelaySeconds: number, timeoutSeconds: number, failureThreshold: number });
  const anyProbe = fc.option(fc.tuple(anyHandler, numbers).map(([handler, timing]) => ({ ...handler, ...timing })));
  const STARTS = [
    typed(''),
    typed('      liveness_probe {\n        grpc { port = 1 } # a\n        timeout_seconds = null\n      }\n'),
    typed(
      '      liveness_probe {\n        exec {\n          command = [\n            "a", # b\n            "c" # d\n          ]\n        }\n      }\n',
    ),
    typed(
      '      liveness_probe {\n        exec {\n          command = ["sh", <<-E\n            a\n          E\n          ]\n        }\n      }\n',
    ),
    untyped(''),
    untyped(
      '        livenessProbe = { httpGet = { port = 1, httpHeaders = [{ name = "A", value = "" }] }, timeoutSeconds : 2 }\n',
    ),
    untyped(
      '        "livenessProbe" = {\n          exec = { command = [] },\n          timeoutSeconds = 2, /* a */ failureThreshold = 1\n        },\n',
    ),
  ];

  it('reads any edit back, whatever its text, with every byte outside the probes the same', async () => {
    const edits = fc.array(some({ liveness: anyProbe, readiness: anyProbe }), { minLength: 1, maxLength: 3 });
    await fc.assert(
      fc.asyncProperty(fc.constantFrom(...STARTS), anySaving, edits, async (start, save, steps) => {
        let text = save(start + ORDERS);
        const head = text.slice(0, text.indexOf('# é') + 3);
        const tail = save(
          `\n${start
            .split('\n')
            .slice(start.includes('manifest') ? -5 : -4)
            .join('\n')}${ORDERS}`,
        ).replace('\uFEFF', '');
        for (const probes of steps) text = await withProbes(terraform, text, probes);
        expect([text.slice(0, head.length), text.slice(-tail.length)]).toEqual([head, tail]);
        if (head.includes('\r')) expect(text).not.toMatch(/[^\r]\n/);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it('changes only the digits of a number', async () => {
    await fc.assert(
      fc.asyncProperty(anySaving, fc.integer({ min: 1 }), async (save, timeoutSeconds) => {
        const edited = await withProbes(terraform, save(ORDERS), { liveness: { ...LIVENESS, timeoutSeconds } });
        expect(edited).toBe(save(ORDERS.replace('1 # tight', `${timeoutSeconds} # tight`)));
      }),
      { seed: 1, numRuns: 20 },
    );
  });
});
