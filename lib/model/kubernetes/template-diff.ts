import { describeChange } from '../probe/describe-change';
import { maskProbes } from '../masking/masking';
import { pickProbes, PROBE_TYPES, type ProbeType } from '../probe/probe';
import { changedTypes } from '../probe/probe-edit';
import { everyContainer, type ContainerSpec, type Template } from './records';
import { resourceDifferences } from './resources';

/** Some probes of one container. */
export interface ProbeSelection {
  container: string;
  types: ProbeType[];
}

function containerDifferences(old: ContainerSpec, next: ContainerSpec, ignored: readonly ProbeType[]): string[] {
  const resources = resourceDifferences(old.resources, next.resources);
  const probes = changedTypes(old.probes, next.probes)
    .filter((type) => !ignored.includes(type))
    .map((type) => {
      const before = pickProbes(old.probes, [type]);
      const text = describeChange(maskProbes(before), maskProbes(pickProbes(next.probes, [type]), before));
      return text.charAt(0).toLowerCase() + text.slice(1);
    });
  return [...(old.image === next.image ? [] : [`image ${old.image} → ${next.image}`]), ...resources, ...probes];
}

/** By name, and never with a value. */
function settingDifferences(old: Template, next: Template, container: string): string[] {
  const [before = {}, after = {}] = [old.settings[container], next.settings[container]];
  return Object.keys({ ...before, ...after })
    .filter((name) => before[name] !== after[name])
    .map((name) => `${name} ${name in before ? (name in after ? 'changed' : 'removed') : 'added'}`);
}

/** What differs between two templates, as masked clauses. */
export function templateDifferences(old: Template, next: Template, ...ignored: ProbeSelection[]): string[] {
  const [before, after] = [everyContainer(old), everyContainer(next)];
  const removed = before.filter(({ name }) => !after.some((kept) => kept.name === name));
  const differences = (ignoredIn: (name: string) => readonly ProbeType[]): string[] => [
    ...after.flatMap((container) => {
      const { name } = container;
      const former = before.find((candidate) => candidate.name === name);
      if (!former) return [`a new container, ${name}`];
      const own = [...containerDifferences(former, container, ignoredIn(name)), ...settingDifferences(old, next, name)];
      return after.length > 1 ? own.map((difference) => `${difference} in ${name}`) : own;
    }),
    ...removed.map(({ name }) => `the removal of container ${name}`),
    ...settingDifferences(old, next, ''),
  ];
  const found = differences((name) => ignored.flatMap(({ container, types }) => (container === name ? types : [])));
  // The fingerprint leaves the probes out, so they cannot be what it differs by.
  const unexplained = old.fingerprint !== next.fingerprint && differences(() => PROBE_TYPES).length === 0;
  return unexplained ? [...found, 'other settings of the pod'] : found;
}
