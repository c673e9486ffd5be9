import type { ExportFile } from '../../../model/api/export';
import { listOf } from '../../../model/text/format';
import { sameJson } from '../../../model/collections/json';
import { groupBy } from '../../../model/collections/some';
import { googleCheckOf, STATUS_NOTE, type GoogleCheck } from './google-check';
import { comment, namer } from '../safe-text';
import { containerLabel, type ContainerChange } from '../step';
import { askedIn, type Exporter } from '../targets';
import { yamlText } from '../yaml-text';

const NOTES = [
  'A HealthCheckPolicy is for GKE Gateway, which infers nothing from probes. The probe itself still needs one of the other formats.',
  'A Service can have only one policy, for all its ports. If yours already has one, copy "default" into it.',
  STATUS_NOTE,
  'To check it, run: kubectl apply --dry-run=server -f FILE',
];

interface Use {
  step: ContainerChange;
  check: GoogleCheck;
  service: string;
}

/** The resource takes only a host's name, in lower case and with no port. */
function hostOf({ hostHeader }: GoogleCheck): string | undefined {
  const host = hostHeader?.toLowerCase();
  return host?.split('.').every((label) => /^(?!-)[a-z0-9-]+(?<!-)$/.test(label)) ? host : undefined;
}

function settingsOf(check: GoogleCheck): object {
  const { type, numbers, port, requestPath, grpcServiceName } = check;
  const call = { portSpecification: 'USE_FIXED_PORT', port, requestPath, host: hostOf(check), grpcServiceName };
  return { ...numbers, config: { type, [`${type.toLowerCase()}HealthCheck`]: call } };
}

function fileOf({ step, check, service }: Use, name: string): ExportFile {
  const manifest = {
    apiVersion: 'networking.gke.io/v1',
    kind: 'HealthCheckPolicy',
    metadata: { name, namespace: step.workload.namespace || undefined },
    spec: { targetRef: { group: '', kind: 'Service', name: service }, default: settingsOf(check) },
  };
  const text = comment([`From the readiness probe of ${containerLabel(step)}.`]) + yamlText(manifest);
  return { name: `${name}-health-check-policy.yaml`, language: 'yaml', text };
}

export const healthCheckPolicy: Exporter = (targets) => {
  const nameFor = namer();
  const translations = targets.flatMap(askedIn).map((step) => ({ step, ...googleCheckOf(step) }));
  const uses = translations.flatMap(({ step, check }): Use[] =>
    check ? (check.services ?? [step.workload]).map(({ name }) => ({ step, check, service: name })) : [],
  );
  const byService = groupBy(uses, ({ step, service }) => [step.workload.namespace, service]);
  const passedOver = byService.flatMap(([first, ...rest]) =>
    rest.filter(({ check }) => !sameJson(settingsOf(check), settingsOf(first.check))),
  );
  const guessed = [...new Set(uses.filter(({ check }) => !check.services).map(({ service }) => service))];
  const guess = `The Services are not known, so targetRef has the workload's own name (${listOf(guessed)}): correct it if they differ.`;
  return {
    files: byService.map(([first]) => fileOf(first, nameFor(first.service))),
    notes: uses.length > 0 ? [...(guessed.length > 0 ? [guess] : []), ...NOTES] : [],
    unsupported: [
      ...translations.flatMap(({ losses }) => losses),
      ...uses
        .filter(({ check }) => check.hostHeader && !hostOf(check))
        .map(({ step }) => `${containerLabel(step)}: a policy's Host can only be a host name, so it is left out.`),
      ...passedOver.map(
        ({ step, service }) =>
          `${containerLabel(step)}: Service ${service} can have only one policy, and already has one for another container.`,
      ),
    ],
  };
};
