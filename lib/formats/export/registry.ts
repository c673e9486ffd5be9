import type { Export, ExportFormat } from '../../model/api/export';
import type { Deployer } from '../../model/kubernetes/records';
import { groupBy } from '../../model/collections/some';
import { backendConfig } from './exporters/backend-config';
import { entriesOn } from './fields';
import { placeholderWarnings } from './secret-placeholders';
import { healthCheckPolicy } from './exporters/health-check-policy';
import { helm } from './exporters/helm';
import { kustomize } from './exporters/kustomize';
import { plainYaml } from './exporters/plain-yaml';
import { expressionsIn, type ExportStep } from './step';
import { targetsOf, type Exporter, type ExportTarget } from './targets';
import { terraform } from './exporters/terraform';
import { waypoint } from './exporters/waypoint';
import { ytt } from './exporters/ytt';

const EXPORTERS: Record<ExportFormat, Exporter> = {
  yaml: plainYaml,
  kustomize,
  helm,
  ytt,
  terraform,
  waypoint,
  'backend-config': backendConfig,
  'health-check-policy': healthCheckPolicy,
};

const FORMAT_OF_TOOL: Record<Deployer['tool'], ExportFormat> = {
  'argo-cd': 'kustomize',
  'flux-kustomization': 'kustomize',
  'flux-helm': 'helm',
  helm: 'helm',
  terraform: 'terraform',
  waypoint: 'waypoint',
};

/** Whether the format would have to guess where a container stands among the others. */
function lacksOrder(format: ExportFormat, { manifest, operator, deployer, differences }: ExportTarget): boolean {
  if (manifest || differences.every(({ path }) => entriesOn(path).length === 0)) return false;
  if (format === 'helm') return !operator;
  // Waypoint's own main container is known by its name.
  return format === 'kustomize' || (format === 'waypoint' && deployer?.tool !== 'waypoint');
}

/** The steps of one change or of many, in the order in which they were taken. */
export function exportSteps(format: ExportFormat, steps: readonly ExportStep[]): Export {
  const all = targetsOf(steps);
  if (all.length === 0) return { format, files: [], notes: ['No probe changes: nothing to export.'], unsupported: [] };
  const targets = all.filter((target) => !lacksOrder(format, target));
  const leftOut = all
    .filter((target) => lacksOrder(format, target))
    .map(({ label }) => `${label} is left out: this format needs the order of its containers, and it cannot be read.`);
  if (targets.length === 0) return { format, files: [], notes: [], unsupported: leftOut };
  const { files, notes, unsupported } = EXPORTERS[format](targets);
  const expressions = targets.flatMap((target) => target.steps.flatMap(expressionsIn));
  return {
    format,
    files,
    notes: [...new Set(notes)],
    unsupported: [...new Set([...leftOut, ...placeholderWarnings(files), ...expressions, ...unsupported])],
  };
}

/** The format of the tool that deploys most of the steps. */
export function suggestedFormat(steps: readonly Pick<ExportStep, 'deployer'>[]): ExportFormat {
  const formats = steps.flatMap(({ deployer }) => (deployer ? FORMAT_OF_TOOL[deployer.tool] : []));
  const [commonest] = groupBy(formats, (format) => format).sort((a, b) => b.length - a.length);
  return commonest?.[0] ?? 'yaml';
}
