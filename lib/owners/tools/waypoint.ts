import { valueAt } from '../../model/collections/json';
import type { DeployTool } from '../deploy-tool';

export const waypoint: DeployTool = {
  name: 'Waypoint',
  overlays: false,
  // It marks the pod template, and leaves the Deployment itself bare.
  recognise: (manifest) =>
    valueAt(manifest, ['spec', 'template', 'metadata', 'labels', 'waypoint.hashicorp.com/id']) ? {} : null,
  forecast: () => ({
    automatic: false,
    sentence: 'Waypoint creates a new Deployment at each deploy, so this change is lost at the next one.',
  }),
};
