import { isJsonObject, type FieldPath, type JsonObject } from '../../model/collections/json';
import type { Manifest } from '../../model/kubernetes/manifest';
import { groupOf, type Labels, type ObjectRef } from '../../model/kubernetes/records';
import type { PendingWrite } from '../deploy-tool';
import { allOf, ignores, matchesWhole, rulesAt, textsIn, type MaybeBoolean } from './ignore-rules';

const REQUIREMENT = /^(!?)([\w./-]+)(?: ?(==?|!=) ?([\w.-]*)| (in|notin) ?\(([^()]*)\))?$/;

function meets(requirement: string, labels: Labels): MaybeBoolean {
  const [, not, key, comparison, value, membership, values] = REQUIREMENT.exec(requirement.trim()) ?? [];
  if (key === undefined) return null;
  const wanted = (value ?? values)?.split(',').map((each) => each.trim());
  const found = Object.hasOwn(labels, key) && (wanted?.includes(labels[key] ?? '') ?? true);
  return not || comparison === '!=' || membership === 'notin' ? !found : found;
}

function selects(selector: JsonObject, target: ObjectRef, manifest: Manifest | undefined): MaybeBoolean {
  const { apiVersion, kind, name, namespace } = target;
  const names = { group: groupOf(target), version: apiVersion.split('/').at(-1) ?? '', kind, name, namespace };
  const byName = Object.entries(names).map(([key, own]) => !selector[key] || matchesWhole(String(selector[key]), own));
  const { labels, annotations } = manifest?.metadata ?? {};
  const byLabel = Object.entries({ labelSelector: labels, annotationSelector: annotations }).map(([key, own]) => {
    if (!selector[key]) return true;
    const requirements = String(selector[key]).match(/(?:[^,()]|\([^()]*\))+/g) ?? [];
    return manifest ? allOf(requirements.map((requirement) => meets(requirement, own ?? {}))) : null;
  });
  return allOf([...byName, ...byLabel]);
}

/** A Kustomization and a HelmRelease have the same rules, at different paths. */
export function fluxIgnores(
  settings: Manifest | null,
  path: FieldPath,
  target: ObjectRef,
  write: PendingWrite | null,
): MaybeBoolean {
  const rules = rulesAt(settings, path).map((rule) => ({
    selects: !isJsonObject(rule.target) || selects(rule.target, target, write?.manifest),
    pointers: textsIn(rule.paths),
  }));
  return ignores(rules, write);
}
