import { sameJson, valueAt, type FieldPath, type JsonObject } from '../../model/collections/json';
import { mapProbeTypes, probeKey, type Probe, type Probes } from '../../model/probe/probe';
import type { Entry, Format } from '../format';
import { allowingExpressions, type NotedEntry } from '../hcl/hcl-entry';
import { parseHcl } from '../hcl/parse';
import { orSnippet } from '../hcl/refusal';
import { attributeOf, blockAt, blocksOf, type Block } from '../hcl/tree';
import { containerOf, pathHolderOf, probeOf, sitesOf, topOf, type Site } from './containers';
import { editSite, snippetOf } from './edit';
import { flawsOf } from './mistakes';
import { WITH_A_PORT, WITHOUT_A_PORT } from './limits';
import { mapOf, numberOf, SETTINGS, textOf } from './settings';

const CONTAINERS = ['spec', 'template', 'spec', 'containers'];

function withoutUndefined(manifest: JsonObject): JsonObject {
  return JSON.parse(JSON.stringify(manifest)) as JsonObject;
}

function probesIn(manifest: JsonObject, { name }: Site): Probes {
  return mapProbeTypes(
    (type) => (valueAt(manifest, [...CONTAINERS, { name }, probeKey(type)]) ?? null) as Probe | null,
  );
}

function lineIn(site: Site, [probeName, field]: FieldPath): number {
  const own = (site.container ?? site.outer).line;
  if (probeName !== 'livenessProbe' && probeName !== 'readinessProbe') return own;
  const [probe, path] = [blockAt(site.container, 'probe'), attributeOf(pathHolderOf(site), 'probe_path')];
  const key = SETTINGS.find((setting) => setting.field === field)?.key;
  const exact = field === 'httpGet' ? path : attributeOf(probe, key ?? '');
  return (exact ?? probe ?? blockAt(topOf(site), 'probe') ?? path)?.line ?? own;
}

function deploymentOf(text: string, app: Block, use: Block, metadata: JsonObject): NotedEntry {
  const sites = sitesOf(app, use);
  const labels = { ...mapOf(use, 'labels'), name: metadata.name };
  const template = {
    metadata: { labels, annotations: mapOf(use, 'annotations') },
    spec: { containers: sites.map(containerOf) },
  };
  const spec = { replicas: numberOf(use, 'replicas'), selector: { matchLabels: { name: metadata.name } }, template };
  const manifest = withoutUndefined({ apiVersion: 'apps/v1', kind: 'Deployment', metadata, spec });
  const siteAt = (path: FieldPath): Site | undefined =>
    sites.find(({ name }) => sameJson(path[CONTAINERS.length], { name }));
  return {
    manifest,
    lineOf(path) {
      const site = siteAt(path);
      return site ? lineIn(site, path.slice(CONTAINERS.length + 1)) : use.line;
    },
    notesOn(container) {
      const site = siteAt(container);
      if (!site) return undefined;
      const limits = probeOf(site) ? WITH_A_PORT : WITHOUT_A_PORT;
      return { limits: allowingExpressions(limits, valueAt(manifest, container)), flaws: flawsOf(site) };
    },
    edit: (after) =>
      sites.flatMap((site) => {
        const probes = probesIn(after, site);
        if (sameJson(probes, probesIn(manifest, site))) return [];
        return orSnippet(
          () => editSite(text, site, probes),
          () => snippetOf(site, probes),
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
