import { describeChange } from './describe-change';
import { maskProbes } from './masking';
import { pickProbes, type ProbeType } from './probe';
import { changedTypes } from './probe-edit';
import type { ContainerSpec, Resources, Template } from './records';

const RESOURCE_LABELS: Record<keyof Resources, string> = {
  cpuRequest: 'CPU request',
  cpuLimit: 'CPU limit',
  memoryLimit: 'memory limit',
};

/** Some probes of one container. */
export interface ProbeSelection {
  container: string;
  types: ProbeType[];
}

function containerDifferences(old: ContainerSpec, next: ContainerSpec, ignored: ProbeType[]): string[] {
  const resources = (Object.keys(RESOURCE_LABELS) as (keyof Resources)[])
    .filter((key) => old.resources[key] !== next.resources[key])
    .map((key) => `${RESOURCE_LABELS[key]} ${old.resources[key] ?? 'none'} → ${next.resources[key] ?? 'none'}`);
  const probes = changedTypes(old.probes, next.probes)
    .filter((type) => !ignored.includes(type))
    .map((type) => {
      const before = pickProbes(old.probes, [type]);
      const text = describeChange(maskProbes(before), maskProbes(pickProbes(next.probes, [type]), before));
      return text.charAt(0).toLowerCase() + text.slice(1);
    });
  return [...(old.image === next.image ? [] : [`image ${old.image} → ${next.image}`]), ...resources, ...probes];
}

/** What differs between two templates, as masked clauses. Env and the like are only known to differ. */
export function templateDifferences(old: Template, next: Template, ...ignored: ProbeSelection[]): string[] {
  const found = next.containers.flatMap((container) => {
    const { name } = container;
    const former = old.containers.find((candidate) => candidate.name === name);
    if (!former) return [`a new container, ${name}`];
    const types = ignored.flatMap((selection) => (selection.container === name ? selection.types : []));
    const differences = containerDifferences(former, container, types);
    return next.containers.length > 1 ? differences.map((difference) => `${difference} in ${name}`) : differences;
  });
  const removed = old.containers.filter(({ name }) => !next.containers.some((kept) => kept.name === name));
  found.push(...removed.map(({ name }) => `the removal of container ${name}`));
  const explained = next.containers.some(({ name, image, resources }) => {
    const former = old.containers.find((candidate) => candidate.name === name);
    return former?.image !== image || JSON.stringify(former.resources) !== JSON.stringify(resources);
  });
  return old.fingerprint === next.fingerprint || explained || removed.length > 0
    ? found
    : [...found, 'other settings, such as env or volumes'];
}
