import { isJsonObject, valueAt } from '../../model/json';
import type { Manifest } from '../../model/manifest';
import { groupOf, type ObjectRef } from '../../model/records';
import { hasManager, type DeployTool } from '../deploy-tool';

function applicationOf(manifest: Manifest, ref: ObjectRef): string | undefined {
  const { annotations, labels } = manifest.metadata;
  const [application, ...object] = annotations?.['argocd.argoproj.io/tracking-id']?.split(':') ?? [];
  // An id that names another object was copied from it by a controller.
  if (object.join(':') === `${groupOf(ref)}/${ref.kind}:${ref.namespace}/${ref.name}`) return application;
  // Charts set the instance label too, so it proves nothing alone.
  if (!hasManager(manifest, 'argocd-controller')) return undefined;
  return labels?.['argocd.argoproj.io/instance'] ?? labels?.['app.kubernetes.io/instance'] ?? '';
}

function ignoresDifferences(application: Manifest, target: ObjectRef): boolean {
  const rules = valueAt(application, ['spec', 'ignoreDifferences']);
  return Array.isArray(rules) && rules.some((rule) => [target.kind, '*'].includes(valueAt(rule, ['kind']) as string));
}

export const argoCd: DeployTool = {
  name: 'Argo CD',
  overlays: true,
  settings: { group: 'argoproj.io', kind: 'Application', usualNamespaces: ['argocd', 'openshift-gitops'] },
  recognise(manifest, ref) {
    const [name, namespace = null] = applicationOf(manifest, ref)?.split('_').reverse() ?? [];
    return name === undefined ? null : { name: name || null, namespace };
  },
  forecast({ name }, application, target) {
    const subject = name ? `Application ${name}` : 'its Application';
    if (!application) {
      const sentence = `Argo CD takes back the fields that its source sets within seconds if ${subject} self-heals, and otherwise at its next sync; the Application cannot be read from here.`;
      return { automatic: true, sentence };
    }
    const automated = valueAt(application, ['spec', 'syncPolicy', 'automated']);
    const syncs = isJsonObject(automated) && automated.enabled !== false;
    if (syncs && automated.selfHeal === true) {
      const unless = ignoresDifferences(application, target) ? ', unless its ignoreDifferences cover the probe' : '';
      return {
        automatic: true,
        sentence: `Argo CD takes back the fields that its source sets within seconds, as ${subject} self-heals${unless}.`,
      };
    }
    const when = syncs ? 'its source next changes' : 'someone next syncs it';
    return {
      automatic: false,
      sentence: `Argo CD shows ${subject} as OutOfSync, and takes back the fields that its source sets when ${when}.`,
    };
  },
};
