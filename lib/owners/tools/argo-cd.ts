import { isJsonObject, valueAt } from '../../model/collections/json';
import type { Manifest } from '../../model/kubernetes/manifest';
import { groupOf, type ObjectRef } from '../../model/kubernetes/records';
import { hasManager, type DeployTool, type PendingWrite } from '../deploy-tool';
import { FIELD_MANAGER } from '../managed-fields';
import { allOf, ignores, matchesWhole, rulesAt, textsIn, type MaybeBoolean } from './ignore-rules';

function applicationOf(manifest: Manifest, ref: ObjectRef): string | undefined {
  const { annotations, labels } = manifest.metadata;
  const [application, ...object] = annotations?.['argocd.argoproj.io/tracking-id']?.split(':') ?? [];
  // An id that names another object was copied from it by a controller.
  if (object.join(':') === `${groupOf(ref)}/${ref.kind}:${ref.namespace}/${ref.name}`) return application;
  // Charts set the instance label too, so it proves nothing alone.
  if (!hasManager(manifest, 'argocd-controller')) return undefined;
  return labels?.['argocd.argoproj.io/instance'] ?? labels?.['app.kubernetes.io/instance'] ?? '';
}

function matchesGlob(glob: unknown, text: string): MaybeBoolean {
  const pattern = typeof glob === 'string' ? glob : '';
  if (!/^[\w.*?-]*$/.test(pattern)) return null;
  return matchesWhole(pattern.replaceAll('.', '\\.').replaceAll('?', '.').replaceAll('*', '.*'), text);
}

function ignoresDifferences(application: Manifest, target: ObjectRef, write: PendingWrite | null): MaybeBoolean {
  const rules = rulesAt(application, ['spec', 'ignoreDifferences']).flatMap((rule) => {
    const selects = allOf([
      // A rule with no group is for the core group.
      matchesGlob(rule.group, groupOf(target)),
      matchesGlob(rule.kind, target.kind),
      !rule.name || rule.name === target.name,
      !rule.namespace || rule.namespace === target.namespace,
    ]);
    const trusted = textsIn(rule.managedFieldsManagers).includes(FIELD_MANAGER);
    return [
      { selects, pointers: trusted ? [''] : textsIn(rule.jsonPointers) },
      // A jq expression is not run, so it may cover anything.
      { selects: allOf([selects, null]), pointers: textsIn(rule.jqPathExpressions).map(() => '') },
    ];
  });
  return ignores(rules, write);
}

/** Why the controller syncs nothing by itself just now, as "once …". */
function holdOf(application: Manifest): string | null {
  const key = 'argocd.argoproj.io/skip-reconcile';
  if (/^(?:1|t|true)$/i.test(application.metadata.annotations?.[key] ?? '')) return `its annotation ${key} is removed`;
  // A sync that failed is not tried again for the same revision.
  const phase = valueAt(application, ['status', 'operationState', 'phase']);
  return phase === 'Failed' || phase === 'Error' ? 'it is next synced, as its last sync failed' : null;
}

export const argoCd: DeployTool = {
  name: 'Argo CD',
  overlays: true,
  settings: { group: 'argoproj.io', kind: 'Application', usualNamespaces: ['argocd', 'openshift-gitops'] },
  recognise(manifest, ref) {
    const [name, namespace = null] = applicationOf(manifest, ref)?.split('_').reverse() ?? [];
    return name === undefined ? null : { name: name || null, namespace };
  },
  forecast({ name }, application, target, write) {
    const subject = name ? `Application ${name}` : 'its Application';
    if (!application) {
      const sentence = `Argo CD resets fields to the values in its source within seconds if ${subject} self-heals, and otherwise at its next sync. Probedeck cannot read the Application.`;
      return { automatic: true, sentence };
    }
    const ignored = ignoresDifferences(application, target, write);
    if (ignored) {
      const options = textsIn(valueAt(application, ['spec', 'syncPolicy', 'syncOptions']));
      const covers = `the ignoreDifferences of ${subject} cover it`;
      return options.includes('RespectIgnoreDifferences=true')
        ? { automatic: false, never: true, sentence: `Argo CD keeps this change, because ${covers}.` }
        : {
            automatic: false,
            sentence: `Argo CD does not report this change as drift, because ${covers}, but its next sync resets fields to the values in its source.`,
          };
    }
    const automated = valueAt(application, ['spec', 'syncPolicy', 'automated']);
    const syncs = isJsonObject(automated) && automated.enabled !== false;
    if (syncs && automated.selfHeal === true) {
      const hold = holdOf(application);
      if (hold) {
        return {
          automatic: false,
          sentence: `Argo CD resets fields to the values in the source of ${subject} once ${hold}.`,
        };
      }
      const unless = ignored === null ? ', unless its ignoreDifferences cover them' : '';
      return {
        automatic: true,
        sentence: `Argo CD resets fields to the values in its source within seconds, as ${subject} self-heals${unless}.`,
      };
    }
    const when = syncs ? 'its source next changes' : 'someone next syncs it';
    return {
      automatic: false,
      sentence: `Argo CD shows ${subject} as OutOfSync, and resets fields to the values in its source when ${when}.`,
    };
  },
};
