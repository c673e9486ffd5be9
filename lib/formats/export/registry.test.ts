import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { load, loadAll } from 'js-yaml';
import { ADDS_SECRET, BUILT_IN, CUSTOM, KEEPS_SECRET, SIMPLE, STARTUP } from '../../../e2e/exports/cases';
import { app, change, CONTROLS, deployment, SECRET, stepsOf, textOf } from '../../../e2e/exports/changes';
import { EXPORT_FORMATS } from '../../model/api/export';
import type { Deployer } from '../../model/kubernetes/records';
import { exportSteps, suggestedFormat } from './registry';
import { exportPolicy } from './exporters/ytt-policy';

const FORMATS = EXPORT_FORMATS.map(({ id }) => id);

function by(tool: Deployer['tool']) {
  return { deployer: { tool, name: 'shop', namespace: null, strictManager: null, exempt: false } };
}

describe.for(FORMATS)('an export as %s', (format) => {
  it('has a file for each change, or says why not', () => {
    for (const { steps, source } of [...SIMPLE, STARTUP, ...BUILT_IN, ...CUSTOM]) {
      const { files, notes, unsupported } = exportSteps(format, steps);
      expect(files.length > 0 ? notes : unsupported, source.metadata.name).not.toEqual([]);
    }
  });

  it('has nothing for a step that changes nothing', () => {
    const { steps } = change(deployment('web'), { liveness: { timeoutSeconds: 1 } });
    expect(exportSteps(format, steps)).toMatchObject({ files: [], notes: [expect.stringContaining('nothing')] });
  });

  it('holds no secret and no placeholder, and lists each gap', () => {
    const probes = [
      { httpGet: { path: `/ready?token=${SECRET}`, httpHeaders: [{ name: 'X-Key', value: SECRET }] } },
      { httpGet: { path: '/[masked:readiness-1]' } },
      { httpGet: null, exec: { command: ['redis-cli', '-a', SECRET, '{{ ping }}'] } },
    ];
    const changes = probes.flatMap((readiness, index) => [
      change(deployment(`web-${index}`), { readiness }),
      change(
        CUSTOM.find(({ source }) => source.kind === 'Prometheus')!.source,
        { readiness },
        { container: `side-${index}` },
      ),
    ]);
    const exported = exportSteps(format, stepsOf([...changes, KEEPS_SECRET, ADDS_SECRET]));
    expect(JSON.stringify(exported)).not.toMatch(new RegExp(`${SECRET}|\\[masked`));
    const gapped = exported.files.filter(({ text }) => text.includes('FILL_IN_SECRET'));
    expect(gapped).not.toEqual([]);
    for (const { name, language, text } of gapped) {
      expect(exported.unsupported).toContainEqual(expect.stringContaining(`${name} lacks a secret`));
      if (language === 'yaml') expect(() => loadAll(text)).toThrow(/alias/);
    }
  });

  it('lets no name out of its string, its comment or its file name', () => {
    const name = textOf([...CONTROLS, '../', '\nescaped: 1\n', '\r', '\u2029']);
    const linesOf = (workload: string, container: string, namespace: string) => {
      const source = {
        ...deployment('', { containers: [app({ name: container })] }),
        metadata: { name: workload, namespace },
      };
      const services = [{ name: workload, ports: [{ port: 80, target: 'http' }] }];
      const { steps } = change(source, { readiness: { timeoutSeconds: 2 }, liveness: null }, { container, services });
      return exportSteps(format, steps).files.map((file) => {
        expect(file.name).toMatch(/^[a-z0-9][a-z0-9.-]{0,140}$/);
        if (file.language === 'yaml') expect(() => loadAll(file.text)).not.toThrow();
        return file.text.split(/[\n\r\u0085\u2028\u2029]/).length;
      });
    };
    const usual = linesOf('web', 'app', 'shop');
    fc.assert(
      fc.property(name, name, name, (a, b, c) => void expect(linesOf(a, b, `n${c}`)).toEqual(usual)),
      { seed: 1, numRuns: 25 },
    );
  });

  it('gives every file a name of its own', () => {
    const names = ['a.b', 'a-b', 'a-b-2', 'kustomization'];
    const steps = stepsOf(names.map((name) => change(deployment(name), { readiness: { timeoutSeconds: 2 } })));
    const files = exportSteps(format, steps).files.map(({ name }) => name);
    expect(new Set(files).size).toBe(files.length);
  });
});

describe('an unchanged secret', () => {
  it.for(['kustomize', 'helm', 'ytt'] as const)('leaves no gap in %s, which merges', (format) => {
    expect(exportSteps(format, KEEPS_SECRET.steps).unsupported).toEqual([]);
  });
});

describe('plain YAML', () => {
  it('has whole probes without their defaults, and removals in words', () => {
    const { steps } = change(deployment('web'), { liveness: { timeoutSeconds: 5 }, readiness: null });
    const { text } = exportSteps('yaml', steps).files[0]!;
    const livenessProbe = { httpGet: { path: '/healthz', port: 'http' }, timeoutSeconds: 5 };
    expect(load(text)).toEqual({ spec: { template: { spec: { containers: [{ name: 'app', livenessProbe }] } } } });
    expect(text).toContain('# Replace each old probe completely');
    expect(text).toContain('# Remove spec.template.spec.containers[name=app].readinessProbe.');
  });

  it("keeps a number of Kubernetes' default where an operator has its own", () => {
    const [file] = exportSteps('yaml', CUSTOM.find(({ source }) => source.kind === 'Kafka')!.steps).files;
    expect(load(file!.text).spec.kafka.livenessProbe).toMatchObject({ initialDelaySeconds: 0, failureThreshold: 3 });
    expect(file!.text).toContain('# Set the fields that are shown and keep the others');
  });
});

describe('suggestedFormat', () => {
  it.for([
    ['helm', 'helm'],
    ['flux-helm', 'helm'],
    ['flux-kustomization', 'kustomize'],
    ['argo-cd', 'kustomize'],
    ['terraform', 'terraform'],
    ['waypoint', 'waypoint'],
  ] as const)('for %s is %s', ([tool, format]) => {
    expect(suggestedFormat([{ deployer: null }, by(tool)])).toBe(format);
  });

  it('is the commonest in a batch, and plain YAML with no marker', () => {
    expect(suggestedFormat([by('helm'), by('argo-cd'), by('flux-kustomization')])).toBe('kustomize');
    expect(suggestedFormat([{ deployer: null }])).toBe('yaml');
  });
});

describe('exportPolicy', () => {
  it('leaves a gap for a secret, and lists what an overlay cannot do', () => {
    const readiness = { httpGet: { port: 80, path: `/?token=${SECRET}` } };
    const { files, unsupported } = exportPolicy({ liveness: { periodSeconds: 5 }, startup: null, readiness });
    expect(files[0]!.text).toContain('path: *FILL_IN_SECRET # "/?token=<secret>"');
    expect(files[0]!.text).not.toMatch(/^ +(liveness|startup):/m);
    expect(unsupported.join('\n')).toMatch(/lacks a secret[^]*operator[^]*has no handler[^]*only the Services/);
  });
});
