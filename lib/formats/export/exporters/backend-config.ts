import type { Export, ExportFile } from '../../../model/api/export';
import { googleCheckOf, STATUS_NOTE } from './google-check';
import { comment, namer } from '../safe-text';
import { subjectOf, type ExportService, type ContainerChange } from '../step';
import { askedIn, type Exporter } from '../targets';
import { yamlText } from '../yaml-text';

const NOTES = [
  'A BackendConfig is for GKE Ingress. It overrides the check that GKE inferred when the load balancer was made, which no later change to the probe reaches. The probe itself still needs one of the other formats.',
  'A Service port takes one BackendConfig: if yours has one already, copy healthCheck into that.',
  "The port is the container's, as network endpoint groups need. With instance groups, put the Service's node port there.",
  STATUS_NOTE,
  'To check it, run: kubectl apply --dry-run=server -f FILE',
];

function attachments(step: ContainerChange, name: string, services: ExportService[] | null): string[] {
  const annotation = (value: object): string =>
    `the annotation cloud.google.com/backend-config: '${JSON.stringify(value)}'`;
  if (!services) return [`Give the Service in front of ${subjectOf(step)} ${annotation({ default: name })}`];
  return services.map((service) => {
    const ports = Object.fromEntries(service.ports.map(({ port }) => [port, name]));
    return `Give Service ${service.name} ${annotation({ ports })}`;
  });
}

function ofStep(step: ContainerChange, name: string): Omit<Export, 'format'> {
  const { check, losses } = googleCheckOf(step);
  if (!check) return { files: [], notes: [], unsupported: losses };
  const { type, numbers, port, requestPath, hostHeader, services } = check;
  const lack = (what: string): string => `${subjectOf(step)}: a BackendConfig has no ${what}. A HealthCheckPolicy has.`;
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
