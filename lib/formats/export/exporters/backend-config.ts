import type { Export, ExportFile } from '../../../model/api/export';
import { googleCheckOf, STATUS_NOTE } from './google-check';
import { comment, namer } from '../safe-text';
import { containerLabel, type SelectingService, type ContainerChange } from '../step';
import { askedIn, type Exporter } from '../targets';
import { yamlText } from '../yaml-text';

const NOTES = [
  'A BackendConfig is for GKE Ingress. It overrides the check that GKE inferred when it created the load balancer. Later changes to the probe do not update that check. The probe itself still needs one of the other formats.',
  'A Service port can have only one BackendConfig. If yours already has one, copy healthCheck into it.',
  "The port is the container port, which network endpoint groups need. With instance groups, use the Service's node port instead.",
  STATUS_NOTE,
  'To check it, run: kubectl apply --dry-run=server -f FILE',
];

function attachments(step: ContainerChange, name: string, services: SelectingService[] | null): string[] {
  const annotation = (value: object): string =>
    `the annotation cloud.google.com/backend-config: '${JSON.stringify(value)}'`;
  if (!services) return [`Give the Service in front of ${containerLabel(step)} ${annotation({ default: name })}`];
  return services.map((service) => {
    const ports = Object.fromEntries(service.ports.map(({ port }) => [port, name]));
    return `Give Service ${service.name} ${annotation({ ports })}`;
  });
}

function ofStep(step: ContainerChange, name: string): Omit<Export, 'format'> {
  const { check, losses } = googleCheckOf(step);
  if (!check) return { files: [], notes: [], unsupported: losses };
  const { type, numbers, port, requestPath, hostHeader, services } = check;
  const lack = (what: string): string =>
    `${containerLabel(step)}: a BackendConfig has no ${what}. Use a HealthCheckPolicy for that.`;
  if (type === 'TCP' || type === 'GRPC')
    return { files: [], notes: [], unsupported: [...losses, lack(`${type} check`)] };

  const notes = attachments(step, name, services);
  const manifest = {
    apiVersion: 'cloud.google.com/v1',
    kind: 'BackendConfig',
    metadata: { name, namespace: step.workload.namespace || undefined },
    spec: { healthCheck: { ...numbers, type, requestPath, port } },
  };
  const file: ExportFile = {
    name: `${name}-backend-config.yaml`,
    language: 'yaml',
    text: comment(notes) + yamlText(manifest),
  };
  return { files: [file], notes, unsupported: [...losses, ...(hostHeader ? [lack('Host header')] : [])] };
}

export const backendConfig: Exporter = (targets) => {
  const nameFor = namer();
  const parts = targets.flatMap(askedIn).map((step) => ofStep(step, nameFor(step.workload.name, step.container)));
  const files = parts.flatMap((part) => part.files);
  return {
    files,
    notes: files.length > 0 ? [...parts.flatMap(({ notes }) => notes), ...NOTES] : [],
    unsupported: parts.flatMap(({ unsupported }) => unsupported),
  };
};
