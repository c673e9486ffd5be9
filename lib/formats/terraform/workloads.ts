import { listOf } from '../../model/text/format';
import { sameJson, valueAt, type FieldPath, type JsonObject } from '../../model/collections/json';
import { maskProbes } from '../../model/masking/masking';
import { handlerTypeOf, mapProbeTypes, probeKey, TIMING_FIELDS, type Probe } from '../../model/probe/probe';
import type { SourceNotes } from '../../model/files/source-notes';
import { allowingExpressions, type HclEntry } from '../hcl/hcl-entry';
import { printAttributes, printBlocks } from '../hcl/print';
import { orSnippet, UnsupportedEdit } from '../hcl/refusal';
import { blocksOf, valueOf, type Block, type Body } from '../hcl/tree';
import { blockPart } from './block-part';
import { changedProbes, type ChangedProbe } from './changed-probes';
import { misspeltInBlock } from './misspelt';
import { hidesHandler, holdsDynamic, partsAlong, type ManifestPart } from './part';
import { PROBE, probeBlock, unsupportedFields } from './probe-block';
import { DEPLOYMENT, LABELS, resourceOfType, RESOURCES } from './resources';
import { checkNoneLost, withExpressions, type ResourceContext } from './expressions';
import { block, snakeCase, TEXT, textOr, type BlockSchema } from './shape';
import { valuePart } from './value-part';

const lacks = (fields: string[]): string =>
  `Terraform's kubernetes_* resources have no ${listOf(fields, 'or')} in a probe. Only a kubernetes_manifest can set it.`;

const HIDDEN_HANDLER =
  'An expression in the file decides what this probe calls, so Probedeck cannot show or edit its handler.';

function notesOn(root: ManifestPart, container: FieldPath, typed: boolean): SourceNotes {
  const body = partsAlong(root, container)[container.length]?.body;
  const misspelt = body ? misspeltInBlock(body) : [];
  const limits = mapProbeTypes((type) => ({
    ...(typed && { gracePeriod: 'Only a kubernetes_manifest can set this.' }),
    ...(hidesHandler(root, [...container, probeKey(type)]) && { handler: HIDDEN_HANDLER }),
  }));
  return {
    limits: allowingExpressions(limits, valueAt(root.json, container)),
    flaws: [],
    ...(misspelt.length > 0 && { misspelt }),
    ...(holdsDynamic(root, [...container, probeKey('liveness')]) && { dynamicLiveness: true }),
  };
}

function checkExpressible({ before, after }: ChangedProbe): void {
  if (!after) return;
  const missing = unsupportedFields(after);
  if (missing.length > 0) throw new UnsupportedEdit(lacks(missing));
  const zero = TIMING_FIELDS.find(
    (field) => field !== 'initialDelaySeconds' && after[field] === 0 && before?.[field] !== 0,
  );
  if (zero)
    throw new UnsupportedEdit(`The provider rejects 0 for ${snakeCase(zero)}. Leave it empty to get the default.`);
}

function snippetOf(context: ResourceContext, { type, after }: ChangedProbe, typed: boolean): string {
  const name = typed ? snakeCase(probeKey(type)) : probeKey(type);
  if (!after) return `# Remove its ${name}.\n`;
  const masked = maskProbes({ [type]: after })[type] as Probe;
  const hasHandler = handlerTypeOf(after) !== undefined;
  // One expression may stand for the whole probe, and is then no value for any one of its numbers.
  const known = Object.entries(masked).filter(([, value]) => hasHandler || typeof value !== 'string');
  const probe = withExpressions(context, Object.fromEntries(known), block(PROBE)) as Probe;
  const note = hasHandler ? '' : '# Keep its handler, and its other settings, as they are.\n';
  const asBlock = typed && unsupportedFields(masked).length === 0;
  return note + (asBlock ? printBlocks(probeBlock(type, probe)) : printAttributes({ [probeKey(type)]: probe }));
}

function entryOf(context: ResourceContext, root: ManifestPart): HclEntry {
  const { typed } = context;
  const manifest = root.json as JsonObject;
  return {
    manifest,
    lineOf: (path) => (partsAlong(root, path).at(-1) ?? root).line,
    notesOn: (container) => notesOn(root, container, typed),
    edit(after) {
      if (sameJson(manifest, after)) return [];
      const changed = changedProbes(manifest, after);
      return orSnippet(
        () => {
          if (typed) changed.forEach(checkExpressible);
          const splices = root.edit(after);
          checkNoneLost(context, manifest, after);
          return splices;
        },
        () => changed.map((probe) => snippetOf(context, probe, typed)).join('\n'),
      );
    },
  };
}

function metadataOf(name: string): BlockSchema {
  return { name: textOr(name), namespace: TEXT, ...LABELS };
}

function typedEntry(context: ResourceContext, resource: Block): HclEntry[] {
  const [type = '', label = ''] = resource.labels;
  const known = resourceOfType(type);
  if (!known) return [];
  const { apiVersion, kind, spec } = known;
  // With `generate_name`, the object has no name until it is made.
  const shape = {
    apiVersion: textOr(apiVersion),
    kind: textOr(kind),
    metadata: block(metadataOf(label)),
    spec: block(spec),
  };
  return [entryOf(context, blockPart(context, resource, { kind: 'block', shape }))];
}

function manifestEntry(context: ResourceContext, resource: Block): HclEntry[] {
  const manifest = valueOf(resource, 'manifest');
  const kind = valueOf(manifest, 'kind');
  if (!manifest || kind?.kind !== 'literal') return [];
  // Custom workloads, such as a Rollout, are laid out as a Deployment is.
  const spec = RESOURCES.find((known) => known.kind === kind.value)?.spec ?? DEPLOYMENT;
  const root = valuePart(context, manifest, block({ metadata: block(metadataOf('')), spec: block(spec) }));
  return [entryOf(context, { ...root, line: resource.line })];
}

/** The Kubernetes objects among a file's resources. */
export function kubernetesEntries(text: string, body: Body): HclEntry[] {
  return blocksOf(body, 'resource').flatMap((resource) => {
    const typed = resource.labels[0] !== 'kubernetes_manifest';
    const context: ResourceContext = { text, typed, expressions: [], lookalikes: new Set(), inDynamic: false };
    const address = resource.labels.join('.');
    return (typed ? typedEntry : manifestEntry)(context, resource).map((entry) => ({ ...entry, address }));
  });
}
