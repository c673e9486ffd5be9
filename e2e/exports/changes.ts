// Changes as the product makes them: its own edits, to a live object that has the API server's defaults.
import fc from 'fast-check';
import type { ExportStep } from '../../lib/formats/export/step';
import { ANY_PROBE, type Destination } from '../../lib/model/kubernetes/destination';
import { valueAt, type JsonObject } from '../../lib/model/collections/json';
import type { Manifest } from '../../lib/model/kubernetes/manifest';
import { secretsIn } from '../../lib/model/masking/masking';
import {
  mapProbeTypes,
  pickProbes,
  probeKey,
  typesIn,
  withDefaults,
  type Probe,
  type SomeProbes,
} from '../../lib/model/probe/probe';
import { applyEdits, type ProbeEdits } from '../../lib/model/probe/probe-edit';
import { isOfKind, type ObjectRef } from '../../lib/model/kubernetes/records';
import { patchFields, undoWrites } from '../../lib/owners/field-patch';
import { listNameOf, probeLocationIn } from '../../lib/owners/operator-destination';
import { OPERATORS } from '../../lib/owners/operator-registry';
import { adapterFor, isCustomResource } from '../../lib/owners/registry';
import { probesAt, probesWhenOn, writesFor } from '../../lib/owners/strategies';

export type Source = {
  apiVersion: string;
  kind: string;
  metadata: { name: string; namespace?: string };
  spec: JsonObject;
};

export interface Change {
  /** The object as its repository has it. */
  source: Source;
  steps: ExportStep[];
  /** The live object after the steps. */
  result: Source;
}

export const HTTP: Probe = { httpGet: { path: '/healthz', port: 'http' } };
export const SECRET = 'hunter2-s3cr3t';
export const WITH_SECRET: Probe = {
  httpGet: { path: '/healthz', port: 'http', httpHeaders: [{ name: 'Authorization', value: `Bearer ${SECRET}` }] },
};

export function app(fields: JsonObject = {}): JsonObject {
  return { name: 'app', image: 'web:1.0.0', livenessProbe: HTTP, readinessProbe: HTTP, ...fields };
}

export function resource(apiVersion: string, kind: string, name: string, spec: JsonObject): Source {
  return { apiVersion, kind, metadata: { name, namespace: 'shop' }, spec };
}

export function deployment(name: string, pod: JsonObject = { containers: [app()] }): Source {
  return resource('apps/v1', 'Deployment', name, { template: { spec: pod } });
}

/** With what the API server fills in, which it does only for its own kinds. */
export function asLive(source: Source): Source {
  const fills = !isCustomResource(refOf(source));
  return JSON.parse(JSON.stringify(source), (key, value) =>
    fills && key.endsWith('Probe') && value ? filled(value) : value,
  );
}

export function filled(probe: Probe): Probe {
  const { initialDelaySeconds, ...rest } = withDefaults(probe);
  return initialDelaySeconds ? { ...rest, initialDelaySeconds } : rest;
}

function refOf({ apiVersion, kind, metadata }: Source): ObjectRef {
  return { apiVersion, kind, namespace: metadata.namespace ?? '', name: metadata.name, uid: '' };
}

export interface Options extends Partial<Pick<ExportStep, 'container' | 'deployer' | 'services' | 'manifest'>> {
  role?: 'app' | 'sidecar';
  /** What an operator made. */
  live?: SomeProbes;
  workload?: string;
}

export function change(from: Source | Change, edits: ProbeEdits, options: Options = {}): Change {
  const { source, steps, result } = 'steps' in from ? from : { source: from, steps: [], result: asLive(from) };
  const { container = 'app', role = 'app', live = {}, workload: workloadName, ...rest } = options;
  const [manifest, target] = [result as unknown as Manifest, refOf(source)];
  const operator = OPERATORS.find((known) => isOfKind(target, known));
  const workload = operator
    ? { ...target, apiVersion: 'apps/v1', kind: 'StatefulSet', name: workloadName ?? target.name }
    : target;
  const path = [...(adapterFor(target)?.templatePath ?? []), 'spec', listNameOf({ role }), { name: container }];
  const probes = mapProbeTypes(
    (type) => (live[type] ?? valueAt(result, [...path, probeKey(type)]) ?? null) as Probe | null,
  );
  const resources = { cpuRequest: null, cpuLimit: null, memoryRequest: null, memoryLimit: null };
  const spec = {
    name: container,
    role,
    image: 'web:1.0.0',
    ports: [{ name: 'http', port: 8080 }],
    probes,
    resources,
    meshed: false,
  };
  const place = operator
    ? probeLocationIn(operator, { owner: target, workload, spec, main: true })!
    : {
        slot: { path: [...path, `${ANY_PROBE}Probe`], given: path.length },
        strategy: 'template' as const,
        limits: {},
        operator: null,
      };
  const destination: Destination = { ...place, target, id: '', overruledBy: null, deployer: null };

  const base = probesWhenOn(destination, manifest, probes);
  const after = applyEdits(base, edits);
  for (const type of typesIn(after)) if (!isCustomResource(target)) after[type] &&= filled(after[type]);
  const writes = typesIn(after).flatMap((type) =>
    writesFor(destination, manifest, type, {
      before: base[type],
      after: after[type] ?? null,
      named: Object.keys(edits[type] ?? {}),
    }),
  );
  const patched = patchFields(manifest, writes);
  const step: ExportStep = {
    ...{ target, workload, container, operator: operator?.name ?? null, edits: patched.edits, spec, manifest },
    ...{ before: pickProbes(probesAt(destination, manifest, probes), typesIn(after)), after },
    ...{ deployer: null, services: null, ...rest },
  };
  return { source, steps: [...steps, step], result: patched.result as unknown as Source };
}

/** With its last step undone. */
export function undoOf({ source, steps, result }: Change): Change {
  const [step, manifest] = [steps.at(-1)!, result as unknown as Manifest];
  const patched = patchFields(manifest, undoWrites(manifest, step.edits));
  const undo = { ...step, edits: patched.edits, before: step.after, after: step.before, manifest };
  return { source, steps: [...steps, undo], result: patched.result as unknown as Source };
}

export function stepsOf(changes: Change[]): ExportStep[] {
  return changes.flatMap(({ steps }) => steps);
}

const TRAPS = [
  ...[
    'yes',
    'No',
    'y',
    'on',
    'OFF',
    'null',
    '~',
    '1_000',
    '0o17',
    '017',
    '0x1F',
    '1e3',
    '1:30',
    '.inf',
    '2001-01-01',
    '<<',
    '=',
  ],
  ...[
    '#@ load',
    '#! note',
    '(@= 1 @)',
    '{{ .Values }}',
    '{{{',
    '}}',
    '${HOME}',
    '$${',
    '%{ if }',
    '%%{',
    '$(x)',
    '*a',
    '&a',
    '!a',
  ],
  ...['- ', ': ', ' #', '---', '|', '>', '"', "'", '`', '\\', '\\n', '\n', '\r\n', '\t', ' ', '$', '%', '{', '[', ','],
  ...['\u0001', '\u00a0', '\ufeff', 'é', '😀', 'a few plain words to make a line long'],
];

/** Helm and Kustomize garble these whatever the quoting, and their exports say so. */
export const CONTROLS = ['\u007f', '\u0085', '\u2028', '\uffff'];

export function textOf(extras: string[] = []): fc.Arbitrary<string> {
  return fc.string({ unit: fc.oneof(fc.constantFrom(...TRAPS, ...extras), fc.string({ maxLength: 3 })), maxLength: 6 });
}

/** Probes with every trap, alone and in company, as a path, a header, a service and a command. */
export function awkwardProbes(count: number, extras: string[] = []): Probe[] {
  const texts = fc.sample(textOf(extras), { seed: 1, numRuns: count * 8 });
  const probes = Array.from({ length: count }, (_, index): Probe[] => {
    const [path, value, service, ...command] = texts.slice(index * 8, index * 8 + 8);
    return [
      { httpGet: { path: `/${path}`, port: 8080, httpHeaders: [{ name: 'User-Agent', value: value! }] } },
      { grpc: { port: 9090, service } },
      { exec: { command } },
    ];
  });
  return [{ exec: { command: ['', ...TRAPS, ...extras] } }, ...probes.flat()].filter(
    (probe) => secretsIn(probe).length === 0,
  );
}
