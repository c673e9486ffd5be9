import type { ExportFile } from '../../../model/api/export';
import { valueAt } from '../../../model/collections/json';
import { groupOf } from '../../../model/kubernetes/records';
import { isCustomResource } from '../../../owners/registry';
import { entriesOn, treeOf, type ExportField } from '../fields';
import { unsupportedText } from '../unsupported-text';
import { jsonPatchOf } from './json-patch';
import { comment } from '../safe-text';
import { setCommandNotes } from '../set-command';
import { positionIn, type Exporter, type ExportTarget } from '../targets';
import { yamlText } from '../yaml-text';

function needsJsonPatch({ ref, differences }: ExportTarget): boolean {
  // A merge keeps the source's quotes, so that 8080 in place of "http" would be the name "8080".
  const unquotes = ({ earlier, after }: ExportField): boolean =>
    typeof after === 'number' && earlier.some((value) => typeof value === 'string');
  return differences.some((field) => unquotes(field) || (isCustomResource(ref) && entriesOn(field.path).length > 0));
}

/** Kustomize moves the entries that a patch names to the front, so those that stand before them are named too. */
function precedingEntries({ differences, manifest }: ExportTarget): Pick<ExportField, 'path' | 'after'>[] {
  return differences
    .flatMap(({ path }) => entriesOn(path))
    .flatMap(({ list, name }) => {
      const position = positionIn(manifest, list, name);
      const entries = position === null ? [] : (valueAt(manifest, list) as { name: string }[]).slice(0, position + 1);
      return entries.map((entry) => ({ path: [...list, { name: entry.name }, 'name'], after: entry.name }));
    });
}

function mergePatchOf(target: ExportTarget): object {
  const { apiVersion, kind, name } = target.ref;
  return { apiVersion, kind, metadata: { name }, ...treeOf([...precedingEntries(target), ...target.differences]) };
}

function fileName({ stem }: ExportTarget): string {
  return `${stem}-probes.yaml`;
}

function patchFile(target: ExportTarget): ExportFile {
  const patch = needsJsonPatch(target) ? jsonPatchOf(target) : mergePatchOf(target);
  return { name: fileName(target), language: 'yaml', text: comment([`Probes of ${target.label}.`]) + yamlText(patch) };
}

/** A selector's fields are regular expressions. */
function literally(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** A source often leaves the namespace to its kustomization, which sets it only after the patches. */
function selectorOf({ ref, hasNameClash }: ExportTarget): object {
  return {
    group: groupOf(ref) || undefined,
    kind: literally(ref.kind),
    name: literally(ref.name),
    namespace: hasNameClash ? literally(ref.namespace) : undefined,
  };
}

const JSON_PATCH_NOTE =
  'A JSON patch finds a list entry by its position, and tests its name. If the build fails at a test, your source differs from the cluster: correct the path.';

export const kustomize: Exporter = (all) => {
  const restored = all.filter((target) => needsJsonPatch(target) && jsonPatchOf(target).length === 0);
  const removals = restored.map(
    ({ label }) => `${label} needs no patch, as its changes were undone. Delete the patch of any earlier export.`,
  );
  const targets = all.filter((target) => !restored.includes(target));
  if (targets.length === 0) return { files: [], notes: removals, unsupported: [] };
  const patches = targets.map((target) => ({ path: fileName(target), target: selectorOf(target) }));
  const list = comment(['Add these to the patches of your own kustomization.yaml.']) + yamlText({ patches });
  return {
    files: [...targets.map(patchFile), { name: 'kustomization-patches.yaml', language: 'yaml', text: list }],
    notes: [
      'Put the patches next to your kustomization.yaml, and list them there as kustomization-patches.yaml does.',
      ...setCommandNotes(targets),
      'Kustomize ignores a target that matches nothing. If that kustomization adds a namePrefix or nameSuffix, remove it from the name in the target.',
      'Each patch replaces the one from an earlier export of its object.',
      ...removals,
      ...(targets.some(needsJsonPatch) ? [JSON_PATCH_NOTE] : []),
      ...(targets.some(({ deployer }) => deployer?.tool === 'argo-cd')
        ? ['If the Argo CD Application renders a chart, use the Helm values instead.']
        : []),
      'To check it, look for the probes in the output of: kustomize build .',
    ],
    unsupported: unsupportedText('Kustomize', targets),
  };
};
