import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { exportSteps } from '../../lib/formats/export/registry';
import type { JsonObject } from '../../lib/model/collections/json';
import { typesIn, type Probe } from '../../lib/model/probe/probe';
import { runProgram } from '../../lab/run-program';
import { BUILT_IN, CUSTOM, PROMETHEUS, sequences, SIMPLE, STARTUP } from './cases';
import { awkwardProbes, change, CONTROLS, deployment, filled, SECRET, stepsOf } from './changes';
import { FETCHING, folderOf, toolFor } from './tools';

const PROVIDER = {
  name: 'provider.tf',
  text: 'terraform {\n  required_providers {\n    kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes" }\n  }\n}\n',
};
/** The real provider's schema, and no cluster. */
const PLAN = { name: 'plan.tftest.hcl', text: 'mock_provider "kubernetes" {}\nrun "plan" {\n  command = plan\n}\n' };

const REQUIRED: Record<string, string> = {
  kubernetes_stateful_set_v1: 'service_name = "db"\nselector {}\n',
  kubernetes_replication_controller_v1: 'selector = { app = "old" }\n',
  kubernetes_cron_job_v1: 'schedule = "@daily"\n',
};

/** With the rest that a user's own resource has, and that the provider insists on. */
function completed(code: string): string {
  const required = REQUIRED[/^resource "(\w+)"/m.exec(code)![1]!] ?? '';
  return code.replace(/^ {2}spec \{\n/m, `$&${required}`).replace(/^ +(job_)?template \{\n/gm, '$&metadata {}\n');
}

/** None of the user's own. */
function settingsIn(folder: string) {
  return { HOME: folder, TF_CLI_CONFIG_FILE: undefined, TF_PLUGIN_CACHE_DIR: undefined };
}

async function tofuIn(tofu: string, files: { name: string; text: string }[]) {
  const folder = folderOf([PROVIDER, PLAN, ...files]);
  const run = (...args: string[]) => runProgram(tofu, [`-chdir=${folder}`, ...args], { env: settingsIn(folder) });
  await run('init', `-plugin-dir=${join(dirname(tofu), 'plugins')}`);
  return run;
}

/** A planned block in Kubernetes' own words. */
function asKubernetes(block: JsonObject): JsonObject {
  const fields = Object.entries(block).flatMap(([key, value]): [string, unknown][] => {
    if (value === null || (Array.isArray(value) && value.length === 0)) return [];
    if (key === 'http_header') return [['httpHeaders', value]];
    const name = key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    if (key === 'port') return [[name, Number(value) || value]];
    return [[name, Array.isArray(value) && key !== 'command' ? asKubernetes(value[0]) : value]];
  });
  return Object.fromEntries(fields);
}

function containersIn(block: Record<string, JsonObject[]>): Record<string, JsonObject[]>[] {
  const inner = (block.spec ?? block.job_template ?? block.template)?.[0];
  return (inner ? containersIn(inner as never) : [...block.container!, ...block.init_container!]) as never;
}

describe('OpenTofu, with the real Kubernetes provider', FETCHING, () => {
  it('validates every resource, and plans the intended probes', async (context) => {
    const texts = awkwardProbes(6, CONTROLS).map((probe, index) =>
      change(deployment(`text-${index}`), { liveness: { httpGet: null, ...probe } }),
    );
    const typed = [...SIMPLE, STARTUP, ...BUILT_IN, ...texts, ...sequences(10)];
    const { files, unsupported } = exportSteps('terraform', stepsOf([...typed, ...CUSTOM]));
    expect(unsupported).toEqual([]);
    const tofu = await tofuIn(
      await toolFor(context, 'tofu'),
      files.map(({ name, text }) => ({ name, text: completed(text) })),
    );
    expect(await tofu('validate', '-no-tests', '-no-color')).toContain('The configuration is valid.');

    const events = (await tofu('test', '-verbose', '-json')).trim().split('\n');
    const plan = JSON.parse(events.find((event) => event.includes('"type":"test_plan"'))!).test_plan;
    const planned = (plan.resource_changes as { change: { after: never } }[]).map((each) => each.change.after);
    for (const { source, steps } of typed) {
      const resource = planned.find(
        ({ metadata }: JsonObject) => (metadata as [JsonObject])?.[0].name === source.metadata.name,
      )!;
      const finals = new Map(
        steps.flatMap((step) =>
          typesIn(step.after).map((type) => [`${step.container} ${type}`, step.after[type]] as const),
        ),
      );
      for (const [key, wanted] of finals) {
        const [container, type] = key.split(' ');
        const [block] = containersIn(resource).find(({ name }) => String(name) === container)![`${type}_probe`]!;
        expect(block ? filled(asKubernetes(block) as Probe) : null, source.metadata.name).toEqual(wanted);
      }
    }
    expect(files.map(({ text }) => text).join()).toMatch(
      /init_container \{\s+name += "proxy"\s+restart_policy = "Always"/,
    );
    expect(planned).toContainEqual(expect.objectContaining({ manifest: PROMETHEUS.result }));
  });

  it('refuses a resource until its secret is filled in, also after a dollar sign', async (context) => {
    const command = ['sh', '-c', `check --password=${SECRET}`, '$[masked:liveness-9]'];
    const { steps } = change(deployment('web'), { liveness: { httpGet: null, exec: { command } } });
    const [file] = exportSteps('terraform', steps).files;
    const folder = folderOf([
      { name: 'main.tf', text: `output "command" {\n  value = ${/command = (.*)/.exec(file!.text)![1]}\n}\n` },
    ]);
    const refusal = runProgram(await toolFor(context, 'tofu'), [`-chdir=${folder}`, 'validate', '-no-color'], {
      env: settingsIn(folder),
    });
    const { message } = await refusal.then(
      () => new Error('It was accepted.'),
      (error: Error) => error,
    );
    expect(message.match(/Reference to undeclared input variable/g)).toHaveLength(2);
  });
});
