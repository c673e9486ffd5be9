import { describe, expect, it, type TestContext } from 'vitest';
import { exportSteps } from '../../lib/formats/export/registry';
import type { ExportStep } from '../../lib/formats/export/step';
import { runProgram } from '../../lab/run-program';
import {
  ADDS_SECRET,
  AWKWARD,
  BUILT_IN,
  CUSTOM,
  KEEPS_SECRET,
  PROMETHEUS,
  ROLLOUT,
  sequences,
  SIMPLE,
  STARTUP,
  UNDONE,
} from './cases';
import { app, asLive, change, deployment, resource, stepsOf, type Source } from './changes';
import { documentsIn, FETCHING, folderOf, toolFor } from './tools';

async function build(context: TestContext, sources: object[], steps: ExportStep[], settings = ''): Promise<Source[]> {
  const { files } = exportSteps('kustomize', steps);
  const folder = folderOf([
    ...files,
    { name: 'sources.yaml', text: sources.map((source) => JSON.stringify(source)).join('\n---\n') },
    {
      name: 'kustomization.yaml',
      text: `resources: [sources.yaml]\nsortOptions: {order: fifo}\n${settings}\n${files.at(-1)!.text}`,
    },
  ]);
  return documentsIn<Source>(await runProgram(await toolFor(context, 'kustomize'), ['build', folder])).map(asLive);
}

describe('kustomize build', FETCHING, () => {
  it('gives each object of a batch as the cluster has it, with its lists in their order', async (context) => {
    const sidecar = deployment('only-sidecar', { initContainers: [app({ restartPolicy: 'Always' })], containers: [] });
    const changes = [
      ...[...SIMPLE, STARTUP, KEEPS_SECRET, ...BUILT_IN, ...CUSTOM, ...UNDONE, ...AWKWARD],
      change(sidecar, { liveness: { timeoutSeconds: 2 } }, { role: 'sidecar' }),
      change({ ...deployment('timing'), metadata: { name: 'timing', namespace: 'other' } }, { readiness: null }),
    ];
    const bystander = deployment('twice-over');
    const built = await build(context, [...changes.map(({ source }) => source), bystander], stepsOf(changes));
    expect(built).toEqual([...changes.map(({ result }) => result), asLive(bystander)]);
  });

  it('gives the live probes after any edits and undos, whichever of them the source has', async (context) => {
    const rollout = (name: string) => resource('argoproj.io/v1alpha1', 'Rollout', name, deployment(name).spec);
    const changes = [...sequences(60), ...sequences(30, rollout)];
    const built = await build(
      context,
      changes.map(({ source }) => source),
      stepsOf(changes),
    );
    expect(built).toEqual(changes.map(({ result }) => result));
  });

  it('finds an object whose namespace the kustomization sets', async (context) => {
    const { source, steps, result } = STARTUP;
    const bare = { ...source, metadata: { name: source.metadata.name } };
    expect(await build(context, [bare], steps, 'namespace: shop')).toEqual([result]);
  });

  it('fails where the source has its containers in another order', async (context) => {
    const spec = { template: { spec: { containers: [app({ name: 'exporter' }), app()] } } };
    await expect(build(context, [{ ...ROLLOUT.source, spec }], ROLLOUT.steps)).rejects.toThrow(/containers\/1\/name/);
  });

  it('fails, and wipes nothing, where the source has a list that the cluster lacked', async (context) => {
    const source = { ...PROMETHEUS.source, spec: { containers: [{ name: 'oauth' }] } };
    await expect(build(context, [source], PROMETHEUS.steps)).rejects.toThrow(/testing value \/spec\/containers/);
  });

  it('fails until a secret is filled in', async (context) => {
    await expect(build(context, [ADDS_SECRET.source], ADDS_SECRET.steps)).rejects.toThrow(/unable to parse/);
  });
});
