import { hasManager, type DeployTool } from '../deploy-tool';
import { isCustomResource } from '../registry';

export const helm: DeployTool = {
  name: 'Helm',
  overlays: true,
  conflict: { deploy: 'helm upgrade', force: '--force-conflicts' },
  recognise(manifest) {
    // Not the managed-by label: charts set it, whoever renders them.
    const { annotations } = manifest.metadata;
    const name = annotations?.['meta.helm.sh/release-name'];
    if (!name) return null;
    // Helm 4 applies on the server, unless it took the release over from Helm 3.
    const strictManager = hasManager(manifest, 'helm', 'Apply') ? 'helm' : null;
    return { name, namespace: annotations['meta.helm.sh/release-namespace'] ?? null, strictManager };
  },
  forecast({ name, strictManager }, _settings, target) {
    if (strictManager) {
      const sentence = `Helm 4 keeps this change until the next upgrade or rollback of release ${name}, which fails if the chart sets a changed field to another value.`;
      return { automatic: false, sentence };
    }
    // For a custom resource it compares only its old manifest with its new one.
    const sentence = isCustomResource(target)
      ? `Helm keeps this change until an upgrade of release ${name} changes the same field, or a list that holds it.`
      : `Helm reverts this change at the next upgrade or rollback of release ${name}, if the chart sets the changed fields.`;
    return { automatic: false, sentence };
  },
};
