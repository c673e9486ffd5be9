import type { ExportFile } from '../../model/export';
import { listOf } from '../../model/format';
import { valueAt } from '../../model/json';
import { groupOf } from '../../model/records';
import { isCustomResource } from '../../owners/registry';
import { entriesOn, treeOf, type Field } from './fields';
import { garbledBy } from './garbled';
import { guessedEntries, jsonPatchOf } from './json-patch';
import { comment } from './safe-text';
import { positionIn, type Exporter, type Target } from './targets';
import { yamlText } from './yaml-text';

function needsJsonPatch({ ref, differences, manifest }: Target): boolean {
  const entries = differences.flatMap(({ path }) => entriesOn(path));
  // A merge keeps the source's quotes, so that 8080 in place of "http" would be the name "8080".
  if (differences.some(({ before, after }) => typeof before === 'string' && typeof after === 'number')) return true;
  if (isCustomResource(ref)) return entries.length > 0;
  // A merge might move a sidecar ahead of an init container that it needs.
  return entries.some(
    ({ list, name }) => list.at(-1) === 'initContainers' && positionIn(manifest, list, name) === null,
  );
}

/** Kustomize moves the entries that a patch names to the front, so those that stand before them are named too. */
function placeKeepers({ differences, manifest }: Target): Pick<Field, 'path' | 'after'>[] {
  return differences
    .flatMap(({ path }) => entriesOn(path))
    .flatMap(({ list, name }) => {
      const position = positionIn(manifest, list, name);
      const entries = position === null ? [] : (valueAt(manifest, list) as { name: string }[]).slice(0, position + 1);
      return entries.map((entry) => ({ path: [...list, { name: entry.name }, 'name'], after: entry.name }));
    });
}

function mergePatchOf(target: Target): object {
  const { apiVersion, kind, name } = target.ref;
  return { apiVersion, kind, metadata: { name }, ...treeOf([...placeKeepers(target), ...target.differences]) };
}

function fileName({ stem }: Target): string {
  return `${stem}-probes.yaml`;
}

function patchFile(target: Target): ExportFile {
  const patch = needsJsonPatch(target) ? jsonPatchOf(target) : mergePatchOf(target);
  return { name: fileName(target), language: 'yaml', text: comment([`Probes of ${target.label}.`]) + yamlText(patch) };
}

/** A selector's fields are regular expressions. */
function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** A source often leaves the namespace to its kustomization, which sets it only after the patches. */
function selectorOf({ ref, hasNamesake }: Target): object {
  return {
    group: groupOf(ref) || undefined,
    kind: literally(ref.kind),
    name: literally(ref.name),
    namespace: hasNamesake ? literally(ref.namespace) : undefined,
  };
}

function jsonPatchNotes(target: Target): string[] {
  const guessed = guessedEntries(target);
  return [
    'A JSON patch finds a list entry by its position, and tests its name. If the build fails at a test, your source differs from the cluster: correct the path.',
    ...(guessed.length > 0
      ? [`${target.label}: the position of ${listOf(guessed)} is not known, so the patch has 0 for it.`]
      : []),
  ];
}

export const kustomize: Exporter = (targets) => {
  const patches = targets.map((target) => ({ path: fileName(target), target: selectorOf(target) }));
  const list = comment(['Add these to the patches of your own kustomization.yaml.']) + yamlText({ patches });
  return {
    files: [...targets.map(patchFile), { name: 'kustomization-patches.yaml', language: 'yaml', text: list }],
    notes: [
      'Put the patches beside your kustomization.yaml, and list them there as kustomization-patches.yaml does.',
      'Kustomize ignores a target that matches nothing. If that kustomization adds a namePrefix or nameSuffix, take it off the name in the target.',
      ...targets.filter(needsJsonPatch).flatMap(jsonPatchNotes),
      ...(targets.some(({ deployer }) => deployer?.tool === 'argo-cd')
        ? ['If the Argo CD Application renders a chart, use the Helm values instead.']
        : []),
      'To check it, look for the probes in the output of: kustomize build .',
    ],
    unsupported: garbledBy('Kustomize', targets),
  };
};
