import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { exportSteps } from '../../lib/formats/export/registry';
import { valueAt, type JsonObject } from '../../lib/model/collections/json';
import { runProgram } from '../../lab/run-program';
import { ADDS_SECRET, AWKWARD, KEEPS_SECRET, sequences, SIMPLE, STARTUP } from './cases';
import { asLive, change, deployment, HTTP, type Change, type Source } from './changes';
import { documentsIn, FETCHING, folderOf, toolFor } from './tools';

const CONTAINER = ['spec', 'template', 'spec', 'containers'];

/** The other convention: numbers beside "enabled" for a fixed handler, and a custom probe that wins and goes through tpl. */
const BITNAMI_STYLE = `apiVersion: apps/v1
kind: Deployment
metadata: {name: {{ .Release.Name }}-{{ .Chart.Name }}}
spec:
  template:
    spec:
      containers:
        - name: app
          {{- range list "startupProbe" "livenessProbe" "readinessProbe" }}
          {{- $custom := get $.Values (print "custom" (title .)) }}
          {{- if $custom }}
          {{ . }}: {{- tpl (toYaml $custom) $ | nindent 12 }}
          {{- else if (get $.Values .).enabled }}
          {{ . }}: {{- omit (get $.Values .) "enabled" | toYaml | nindent 12 }}
          {{- end }}
          {{- end }}
          image: web
`;

function probesOf(source: Source): JsonObject {
  const [{ startupProbe, livenessProbe, readinessProbe }] = valueAt(source, CONTAINER) as [JsonObject];
  return { startupProbe, livenessProbe, readinessProbe };
}

/** Helm passes on a null that deletes nothing, and the API server takes that for absent. */
function withoutNulls(source: Source): Source {
  return JSON.parse(JSON.stringify(source), (_key, value) => value ?? undefined);
}

function valuesFile({ steps }: Change, suffix: string): string {
  return exportSteps('helm', steps).files.find(({ name }) => name.endsWith(suffix))!.text;
}

/** One run for all: each change has a copy of the chart "part", whose own values are its source's. */
async function render(
  helm: string,
  folder: string,
  changes: Change[],
  suffix: string,
  own: (probes: JsonObject) => object,
) {
  const chart = (name: string) => `apiVersion: v2\nname: ${name}\nversion: 1.0.0\n`;
  const [defaults] = documentsIn<object>(readFileSync(join(folder, 'part/values.yaml'), 'utf8'));
  const values = changes.map((each, index) => {
    const part = join(folder, `all/charts/case${index}`);
    cpSync(join(folder, 'part'), part, { recursive: true });
    writeFileSync(join(part, 'Chart.yaml'), chart(`case${index}`));
    writeFileSync(join(part, 'values.yaml'), JSON.stringify({ ...defaults, ...own(probesOf(each.source)) }));
    return `case${index}:\n${valuesFile(each, suffix).replace(/^/gm, '  ')}\n`;
  });
  writeFileSync(join(folder, 'all/Chart.yaml'), chart('all'));
  const args = ['template', 'shop', join(folder, 'all'), '-f', '-'];
  const rendered = documentsIn<Source>(await runProgram(helm, args, { input: values.join(''), env: { HOME: folder } }));
  return changes.map((_, index) =>
    probesOf(asLive(withoutNulls(rendered.find(({ metadata }) => metadata.name === `shop-case${index}`)!))),
  );
}

describe('helm template', FETCHING, () => {
  it('gives the intended probes from the chart that "helm create" makes', async (context) => {
    const [helm, folder] = [await toolFor(context, 'helm 4'), folderOf([])];
    await runProgram(helm, ['create', join(folder, 'part')], { env: { HOME: folder } });
    for (const other of ['tests', 'NOTES.txt', 'service.yaml', 'serviceaccount.yaml']) {
      rmSync(join(folder, 'part/templates', other), { recursive: true });
    }
    const changes = [...SIMPLE, KEEPS_SECRET, ...AWKWARD, ...sequences(40)];
    const own = (probes: JsonObject) => ({ ...probes, readinessProbe: probes.readinessProbe ?? HTTP });
    expect(await render(helm, folder, changes, 'values.yaml', own)).toEqual(
      changes.map(({ result }) => probesOf(result)),
    );
  });

  it("gives the intended probes from a chart in Bitnami's convention", async (context) => {
    const folder = folderOf([
      { name: 'part/templates/deployment.yaml', text: BITNAMI_STYLE },
      { name: 'part/values.yaml', text: '{}' },
    ]);
    const changes = [...SIMPLE, STARTUP, KEEPS_SECRET, ...AWKWARD, ...sequences(40)];
    const own = (probes: JsonObject) =>
      Object.fromEntries(
        Object.entries(probes).map(([key, probe]) => [key, { enabled: Boolean(probe), ...(probe as object) }]),
      );
    expect(await render(await toolFor(context, 'helm 4'), folder, changes, 'bitnami.yaml', own)).toEqual(
      changes.map(({ result }) => probesOf(result)),
    );
  });
});

describe('the line that checks Helm values', FETCHING, () => {
  const deployer = { tool: 'helm', name: 'shop', namespace: "it's; odd", strictManager: null, exempt: false } as const;

  async function check(helm: string, { steps }: Change): Promise<string> {
    const { files, notes } = exportSteps('helm', steps);
    const folder = folderOf([...files, { name: 'my values.yaml', text: 'replicaCount: 7' }]);
    const line = notes.find((note) => note.includes('run: helm template'))!.split('run: ')[1];
    const env = {
      HOME: folder,
      PATH: `${dirname(helm)}:${process.env.PATH}`,
      CHART: './web',
      VALUES: 'my values.yaml',
    };
    return runProgram('sh', ['-c', `cd && helm create web >/dev/null && ${line}`], { env });
  }

  it('runs as it is written', async (context) => {
    const slower = change(deployment('web'), { liveness: { timeoutSeconds: 5 } }, { deployer });
    const rendered = documentsIn<Source>(await check(await toolFor(context, 'helm 4'), slower));
    const web = rendered.find(({ kind }) => kind === 'Deployment')!;
    expect(web).toMatchObject({ metadata: { name: 'shop-web' }, spec: { replicas: 7 } });
    expect(probesOf(web).livenessProbe).toMatchObject({ timeoutSeconds: 5 });
  });

  it('fails until a secret is filled in', async (context) => {
    const steps = ADDS_SECRET.steps.map((step) => ({ ...step, deployer }));
    await expect(check(await toolFor(context, 'helm 4'), { ...ADDS_SECRET, steps })).rejects.toThrow(/FILL_IN_SECRET/);
  });
});
