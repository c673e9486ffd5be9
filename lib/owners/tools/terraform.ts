import { hasManager, type DeployTool } from '../deploy-tool';

/** The provider adds no label. Its typed resources update as "HashiCorp", and kubernetes_manifest applies as "Terraform". */
export const terraform: DeployTool = {
  name: 'Terraform',
  overlays: false,
  conflict: { deploy: 'terraform apply', force: 'force_conflicts' },
  recognise(manifest) {
    if (hasManager(manifest, 'Terraform', 'Apply')) return { strictManager: 'Terraform' };
    return hasManager(manifest, 'HashiCorp') ? {} : null;
  },
  forecast: ({ strictManager }) => ({
    automatic: false,
    sentence: strictManager
      ? 'Terraform keeps this change until its next apply, which fails if the manifest sets a changed field to another value.'
      : 'Terraform shows this change as drift, and reverts it at its next apply.',
  }),
};
