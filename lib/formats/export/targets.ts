import type { Export } from '../../model/api/export';
import { indexOfName, valueAt, type FieldPath } from '../../model/collections/json';
import type { Manifest } from '../../model/kubernetes/manifest';
import { groupKindOf, isOfKind, type Deployer, type ObjectRef } from '../../model/kubernetes/records';
import { groupBy, type Some } from '../../model/collections/some';
import { OPERATORS } from '../../owners/operator-registry';
import { differencesOf, entriesOn, fieldWithoutDefaults, type ExportField } from './fields';
import { namer } from './safe-text';
import type { ContainerChange, ExportStep } from './step';
import { fieldsOf } from './written-fields';

/** All that the steps do to one object. */
export interface ExportTarget {
  ref: ObjectRef;
  /** "Deployment web in shop" */
  label: string;
  /** For its files' names. No other target of the export has the same. */
  stem: string;
  /** Another target has its kind and name, so only the namespace tells them apart. */
  hasNameClash: boolean;
  operator: string | null;
  deployer: Deployer | null;
  manifest: Manifest | null;
  /** As they were written, which in a pod template is whole probes. For a format that is merged by hand. */
  wholeFields: ExportField[];
  /** The least that differs. For a format that merges. */
  differences: ExportField[];
  /** One for each container. */
  steps: ContainerChange[];
}

export type Exporter = (targets: ExportTarget[]) => Omit<Export, 'format'>;

/** An operator that merges has defaults of its own, so that a number which Kubernetes would fill in still counts. */
function takesKubernetesDefaults({ operator, target }: ExportStep): boolean {
  return operator === null || OPERATORS.some((known) => isOfKind(target, known) && known.strategy === 'replace');
}

function combined(steps: Some<ExportStep>): ContainerChange {
  return {
    ...steps[0],
    edits: steps.flatMap(({ edits }) => edits),
    earlier: steps.flatMap(({ before, after }) => [before, after]).slice(0, -1),
    after: steps.reduce((probes, { after }) => ({ ...probes, ...after }), {}),
  };
}

export function targetsOf(steps: readonly ExportStep[]): ExportTarget[] {
  const nameFor = namer();
  const groups = groupBy(steps, ({ target }) => [groupKindOf(target), target.namespace, target.name, target.copy]);
  const namespaces = groupBy(steps, ({ target }) => [target.kind, target.name]);
  const nameClashes = new Set(
    namespaces.filter((same) => same.some(({ target }) => target.namespace !== same[0].target.namespace)).flat(),
  );
  return groups.flatMap((group) => {
    const [first] = group;
    const { target: ref, operator, deployer, manifest } = first;
    const fields = fieldsOf(group.flatMap(({ edits }) => edits));
    const defaulted = takesKubernetesDefaults(first);
    const differences = fields.flatMap((field) => differencesOf(field, defaulted));
    if (differences.length === 0) return [];
    const hasNameClash = nameClashes.has(first);
    return {
      ref,
      label: `${ref.kind} ${ref.name}${ref.namespace && ` in ${ref.namespace}`}`,
      stem: nameFor(hasNameClash ? ref.namespace : '', ref.name, ref.kind),
      hasNameClash,
      operator,
      deployer,
      manifest,
      wholeFields: defaulted ? fields.map(fieldWithoutDefaults) : fields,
      differences,
      steps: groupBy(group, ({ workload, container }) => [workload.name, container]).map(combined),
    };
  });
}

/** Where the entry stands in the live list. Null where that is not known. */
export function positionIn(manifest: Manifest | null, list: FieldPath, name: string): number | null {
  const index = indexOfName(valueAt(manifest, list), name);
  return index < 0 ? null : index;
}

/** For a format that has a file for each container. */
export function askedIn({ steps }: ExportTarget): ContainerChange[] {
  return steps.filter(({ background }) => !background);
}

function entryOf({ edits }: ContainerChange): { list: FieldPath; name: string } | undefined {
  return entriesOn(edits[0]?.path ?? []).at(-1);
}

export function isNativeSidecar(step: ContainerChange): boolean {
  return entryOf(step)?.list.at(-1) === 'initContainers';
}

/** Whether it is its pod's first container. */
export function isMain(step: ContainerChange): boolean {
  const entry = entryOf(step);
  return !entry || (!isNativeSidecar(step) && positionIn(step.manifest, entry.list, entry.name) === 0);
}
