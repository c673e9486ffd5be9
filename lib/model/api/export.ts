/** In the order in which they are offered. */
export const EXPORT_FORMATS = [
  { id: 'yaml', label: 'Plain YAML' },
  { id: 'kustomize', label: 'Kustomize' },
  { id: 'helm', label: 'Helm values' },
  { id: 'ytt', label: 'ytt overlay' },
  { id: 'terraform', label: 'Terraform' },
  { id: 'waypoint', label: 'Waypoint' },
  { id: 'backend-config', label: 'GKE BackendConfig' },
  { id: 'health-check-policy', label: 'GKE HealthCheckPolicy' },
] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number]['id'];

export interface ExportFile {
  /** Unique in its export, and only of lower-case letters, digits, dashes and dots. */
  name: string;
  language: 'yaml' | 'hcl';
  text: string;
}

/** A change in the words of a source format. It holds no secret. */
export interface Export {
  format: ExportFormat;
  /** None where the format can express nothing of the change. */
  files: ExportFile[];
  /** Where to put the files, and how to check them. */
  notes: string[];
  /** What the files lack, and why. */
  unsupported: string[];
}
