import type { Manifest } from '../model/kubernetes/manifest';
import type { Deployer, ObjectRef } from '../model/kubernetes/records';
import type { DeployTool } from './deploy-tool';
import { argoCd } from './tools/argo-cd';
import { fluxHelm, fluxKustomization } from './tools/flux';
import { helm } from './tools/helm';
import { terraform } from './tools/terraform';
import { waypoint } from './tools/waypoint';

/** The first to recognise its markers wins: what Argo CD or Flux deploys can carry Helm's too. */
export const DEPLOY_TOOLS: Record<Deployer['tool'], DeployTool> = {
  'argo-cd': argoCd,
  'flux-kustomization': fluxKustomization,
  'flux-helm': fluxHelm,
  helm,
  waypoint,
  terraform,
};

export function deployerOf(manifest: Manifest, ref: ObjectRef): Deployer | null {
  for (const tool of Object.keys(DEPLOY_TOOLS) as Deployer['tool'][]) {
    const found = DEPLOY_TOOLS[tool].recognise(manifest, ref);
    if (found) return { tool, name: null, namespace: null, strictManager: null, exempt: false, ...found };
  }
  return null;
}
