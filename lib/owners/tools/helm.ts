import { hasManager, type DeployTool } from '../deploy-tool';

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
  forecast: ({ name, strictManager }) => ({
    automatic: false,
    sentence: strictManager
      ? `Helm 4 leaves this until the next upgrade of release ${name}, which fails if the chart sets a changed field otherwise.`
      : `Helm takes this back at the next upgrade or rollback of release ${name}, if the chart sets the changed fields.`,
  }),
};
