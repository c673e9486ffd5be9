import { sameJson, valueAt, type FieldPath, type JsonObject } from '../../model/collections/json';
import { mapProbeTypes, probeKey, type Probe, type Probes } from '../../model/probe/probe';
import type { Entry, Format } from '../format';
import { allowingExpressions, type HclEntry } from '../hcl/hcl-entry';
import { parseHcl } from '../hcl/parse';
import { orSnippet } from '../hcl/refusal';
import { attributeOf, blockAt, blocksOf, type Block } from '../hcl/tree';
import { containerOf, pathHolderOf, probeOf, declarationsOf, topOf, type ContainerDeclaration } from './containers';
import { editContainer, snippetOf } from './edit';
import { mistakesIn } from './mistakes';
import { WITH_A_PORT, WITHOUT_A_PORT } from './limits';
import { mapOf, numberOf, SETTINGS, textOf } from './settings';

const CONTAINERS = ['spec', 'template', 'spec', 'containers'];

function withoutUndefined(manifest: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(manifest)) as JsonObject;
}

function probesIn(manifest: JsonObject, { name }: ContainerDeclaration): Probes {
  return mapProbeTypes(
    (type) => (valueAt(manifest, [...CONTAINERS, { name }, probeKey(type)]) ?? null) as Probe | null,
  );
}

function lineIn(declaration: ContainerDeclaration, [probeName, field]: FieldPath): number {
  const own = (declaration.container ?? declaration.outer).line;
  if (probeName !== 'livenessProbe' && probeName !== 'readinessProbe') return own;
  const [probe, path] = [blockAt(declaration.container, 'probe'), attributeOf(pathHolderOf(declaration), 'probe_path')];
  const key = SETTINGS.find((setting) => setting.field === field)?.key;
  const exact = field === 'httpGet' ? path : attributeOf(probe, key ?? '');
  return (exact ?? probe ?? blockAt(topOf(declaration), 'probe') ?? path)?.line ?? own;
}

function deploymentOf(text: string, app: Block, use: Block, metadata: JsonObject): HclEntry {
  const declarations = declarationsOf(app, use);
  const labels = { ...mapOf(use, 'labels'), name: metadata.name };
  const template = {
    metadata: { labels, annotations: mapOf(use, 'annotations') },
    spec: { containers: declarations.map(containerOf) },
  };
  const spec = { replicas: numberOf(use, 'replicas'), selector: { matchLabels: { name: metadata.name } }, template };
  const manifest = withoutUndefined({ apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec });
  const declarationAt = (path: FieldPath): ContainerDeclaration | undefined =>
    declarations.find(({ name }) => sameJson(path[CONTAINERS.length], { name }));
  return {
    manifest,
    lineOf(path) {
      const declaration = declarationAt(path);
      return declaration ? lineIn(declaration, path.slice(CONTAINERS.length + 1)) : use.line;
    },
    notesOn(container) {
      const declaration = declarationAt(container);
      if (!declaration) return undefined;
      const limits = probeOf(declaration) ? WITH_A_PORT : WITHOUT_A_PORT;
      return { limits: allowingExpressions(limits, valueAt(manifest, container)), flaws: mistakesIn(declaration) };
    },
    edit: (after) =>
      declarations.flatMap((declaration) => {
        const probes = probesIn(after, declaration);
        if (sameJson(probes, probesIn(manifest, declaration))) return [];
        return orSnippet(
          () => editContainer(text, declaration, probes),
          () => snippetOf(declaration, probes),
        );
      }),
  };
}

/** The Deployment, with the Service that a release puts before it and the autoscaler that it may ask for. */
function entriesOf(text: string, app: Block, use: Block): Entry[] {
  const [name] = app.labels;
  const metadata = { name, namespace: textOf(use, 'namespace') };
  const beside = (apiVersion: string, kind: string, spec: JsonObject): Entry => ({
    manifest: withoutUndefined({ apiVersion, kind, metadata, spec }),
    lineOf: () => use.line,
    edit: () => [],
  });
  const autoscalers = blocksOf(use, 'autoscale').map((autoscale) =>
    beside('autoscaling/v2', 'HorizontalPodAutoscaler', {
      scaleTargetRef: { apiVersion: 'apps/v1', kind: 'Deployment', name },
      minReplicas: numberOf(autoscale, 'min_replicas'),
      maxReplicas: numberOf(autoscale, 'max_replicas'),
    }),
  );
  return [deploymentOf(text, app, use, metadata), beside('v1', 'Service', { selector: { name } }), ...autoscalers];
}

/** A `workspace` or `label` block may hold another `use`, for some deploys only. */
function kubernetesUses(app: Block): Block[] {
  const stages = blocksOf(app, 'deploy').flatMap((deploy) => [
    deploy,
    ...blocksOf(deploy, 'workspace'),
    ...blocksOf(deploy, 'label'),
  ]);
  return stages.flatMap((stage) => blocksOf(stage, 'use')).filter(({ labels }) => labels[0] === 'kubernetes');
}

export const waypoint: Format = {
  matches: (fileName) => /(^|[/\\.])waypoint\.hcl$/i.test(fileName),
  async read(text) {
    const { body, problem } = await parseHcl(text);
    if (!body) return { entries: [], problems: [problem] };
    const entries = blocksOf(body, 'app').flatMap((app) =>
      kubernetesUses(app).flatMap((use) => entriesOf(text, app, use)),
    );
    return { entries, problems: [] };
  },
};
