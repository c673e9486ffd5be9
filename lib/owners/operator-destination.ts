import type { Destination, ProbesField } from '../model/kubernetes/destination';
import { capitalise } from '../model/text/format';
import type { ProbeLimits } from '../model/probe/limits';
import { mapProbeTypes, PROBE_TYPES, type ProbeType } from '../model/probe/probe';
import type { ContainerSpec, ObjectRef } from '../model/kubernetes/records';
import type { Component, Operator } from './operator';
import { fill, toPath, type PatternValues } from './path-pattern';

export type ProbeLocation = Pick<Destination, 'slot' | 'strategy' | 'limits' | 'operator'>;

interface ContainerInfo {
  owner: ObjectRef;
  workload: ObjectRef;
  spec: ContainerSpec;
  /** Whether it is its pod's first container. */
  main: boolean;
}

export function listNameOf({ role }: Pick<ContainerSpec, 'role'>): 'containers' | 'initContainers' {
  return role === 'sidecar' ? 'initContainers' : 'containers';
}

/** Null where the component is another container's, or another workload's. */
function valuesFor(component: Component, { owner, workload, spec, main }: ContainerInfo): PatternValues | null {
  const { container, workloadPrefix = '', path } = component;
  const names: PatternValues = { name: owner.name, container: spec.name, containers: listNameOf(spec), part: '' };
  const prefix = fill(workloadPrefix, names);
  const fits = container === undefined ? main || path.includes('{container}') : fill(container, names) === spec.name;
  if (!fits || !workload.name.startsWith(prefix)) return null;
  return { ...names, part: workload.name.slice(prefix.length) };
}

function slotOf({ path, within, offSwitch, derivesThreshold }: Component, values: PatternValues): ProbesField {
  return { path: toPath(path, values), given: within ? toPath(within, values).length : 1, offSwitch, derivesThreshold };
}

function limitsOf(
  operator: Operator,
  component: Component,
  { owner, spec }: ContainerInfo,
  type: ProbeType,
): ProbeLimits {
  const { strategy, mergesHandlers, keepsZero, whyNoProbe } = operator;
  const { probes = PROBE_TYPES, generated = [], offSwitch, whyNot } = component;
  const name = capitalise(operator.name);
  const timingOnly = strategy === 'numbers' || (strategy === 'merge' && !mergesHandlers);
  if (!probes.includes(type)) {
    return { all: whyNot?.[type] ?? `${owner.kind} ${owner.name} has no field for this container's ${type} probe.` };
  }
  if (timingOnly && !offSwitch && !spec.probes[type]) {
    return { all: whyNoProbe ?? `${name} does not support a ${type} probe for this container.` };
  }
  const permanent = !offSwitch && (timingOnly || generated.includes(type));
  return {
    ...(timingOnly && {
      handler: `${name} sets the handler itself, and takes only the timing from the ${owner.kind}.`,
    }),
    ...(permanent && { removal: `${name} always creates this probe, so it cannot be removed.` }),
    ...(strategy === 'numbers' && { gracePeriod: `${name} has no field for it.` }),
    ...(strategy === 'merge' && !keepsZero && { zeroDelay: `${name} treats 0 as unset. Use 1.` }),
  };
}

/** Where an operator's resource holds a container's probes, and what it honours. Null if it has no place for them. */
export function probeLocationIn(operator: Operator, subject: ContainerInfo): ProbeLocation | null {
  const { name, strategy, caveat, downtime } = operator;
  for (const component of operator.components) {
    const values = valuesFor(component, subject);
    if (!values) continue;
    if (component.probes?.length === 0) return null;
    const resourcesField = component.resources && fill(component.resources, values);
    return {
      slot: slotOf(component, values),
      strategy,
      limits: mapProbeTypes((type) => limitsOf(operator, component, subject, type)),
      operator: { name, noun: component.noun ?? 'pod', caveat, downtime, resourcesField },
    };
  }
  return null;
}
