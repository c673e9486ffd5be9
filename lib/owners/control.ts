import { ANY_PROBE, type Control, type Destination } from '../model/kubernetes/destination';
import { formatPath } from '../model/collections/json';
import { groupOf, isOfKind, type ObjectRef } from '../model/kubernetes/records';
import type { OwnerLink, WorkloadContainer } from '../model/kubernetes/workload';
import { describeInjector } from './injectors';
import type { Operator } from './operator';
import { listNameOf, probeLocationIn, type ProbeLocation } from './operator-destination';
import { adapterFor } from './registry';

type ContainerInfo = Omit<WorkloadContainer, 'control'>;

const NO_LIMITS = Object.freeze({});

function named(ref: ObjectRef): string {
  const group = groupOf(ref);
  return `${ref.kind} ${ref.name}${group ? ` (${group})` : ''}`;
}

function locked(reason: string, destination: Destination | null = null): Control {
  return { locked: reason, destination, direct: null };
}

/** `chain` begins with the target. */
function destinationAt(chain: [OwnerLink, ...OwnerLink[]], place: ProbeLocation): Destination {
  const [{ ref: target }, ...above] = chain;
  return {
    ...place,
    target,
    id: `${target.uid || `${target.namespace}/${target.kind}/${target.name}`} ${formatPath(place.slot.path)}`,
    // An owner in the core group, such as a ConfigMap, is there for garbage collection and reconciles nothing.
    overruledBy: above.find(({ ref }) => groupOf(ref) !== '')?.ref ?? null,
    deployer: chain.map(({ record }) => record?.deployer).find(Boolean) ?? null,
  };
}

function ofPod({ workload, spec, injected, replicas }: ContainerInfo): Control | null {
  const { ref, record, pods } = workload;
  const pod = pods[0]?.record;
  if (ref.kind === 'Pod' && pod?.isStatic) {
    return locked(
      `This is a static pod. Change the probe in its manifest on node ${pod.node}, usually in /etc/kubernetes/manifests.`,
    );
  }
  const origin = (injected || !record) && describeInjector(spec.name, replicas[0]?.pod.hints ?? {}, injected);
  if (origin) return locked(origin);
  // A pod has a record of its own only as a manifest in a file.
  if (ref.kind === 'Pod' && !record) {
    return locked(
      "A pod's probes cannot be changed, and this pod has no owner. Change its manifest, and create it again.",
    );
  }
  if (!injected) return null;
  return locked(
    `This container is not in the template of ${ref.kind} ${ref.name}: something adds it to each pod, usually an admission webhook. Change the probe in that injector's settings.`,
  );
}

function ofTemplate({ workload, spec }: ContainerInfo): Control {
  const { templateChain } = workload;
  const [{ ref, record }] = templateChain;
  const adapter = adapterFor(ref);
  if (!adapter) return locked(`${named(ref)} creates these pods. Change the probe in that ${ref.kind}.`);
  if (record?.type !== 'workload') {
    return locked(
      `${ref.kind} ${ref.name} holds the template of these pods, but it was deleted or you do not have permission to read it.`,
    );
  }
  if (record.locked) return locked(record.locked);
  const container = [...adapter.templatePath, 'spec', listNameOf(spec), { name: spec.name }];
  const slot = { path: [...container, `${ANY_PROBE}Probe`], given: container.length };
  const limits = spec.notes?.limits ?? NO_LIMITS;
  const destination = destinationAt(templateChain, { slot, strategy: 'template', limits, operator: null });
  return { locked: null, destination, direct: null };
}

function ofOperator(
  subject: ContainerInfo,
  operators: readonly Operator[],
  direct: Destination | null,
): Control | null {
  const { workload, spec, replicas } = subject;
  const { chain, record, pods } = workload;
  const main = (record?.template ?? pods[0]?.record.spec)?.containers[0]?.name === spec.name;
  let ownerWithoutField: ObjectRef | undefined;
  const hints = { ...replicas[0]?.pod.hints, ...record?.hints };
  // From the top down: Knative's Configuration holds the probes only where no Service owns it.
  for (const link of chain.toReversed()) {
    const owner = link.ref;
    for (const operator of operators.filter((candidate) => isOfKind(owner, candidate))) {
      const skipped = operator.skipLabel !== undefined && operator.skipLabel in hints;
      const place = skipped ? null : probeLocationIn(operator, { owner, workload: workload.ref, spec, main });
      const destination = place && destinationAt([link, ...chain.slice(chain.indexOf(link) + 1)], place);
      if (operator.manual) {
        const where = destination ? 'holds these probes' : "has no field for this container's probes";
        return locked(`${operator.name} ${owner.kind} ${owner.name} ${where}. ${operator.manual}`, destination);
      }
      if (destination) return { locked: null, destination, direct };
      ownerWithoutField = owner;
    }
  }
  if (!ownerWithoutField || direct) return null;
  return locked(
    `${named(ownerWithoutField)} has no field for this container's probes. An admission webhook or a plugin may have added it.`,
  );
}

/** For a change to the pod template itself, whoever holds the probes. */
export function templateControlOf(subject: ContainerInfo): Control {
  return ofPod(subject) ?? ofTemplate(subject);
}

/** Walks from a container to the object that really holds its probes. */
export function controlOf(subject: ContainerInfo, operators: readonly Operator[]): Control {
  if (subject.spec.role === 'init') return locked('An init container cannot have probes.');
  const own = ofPod(subject);
  if (own) return own;
  const template = ofTemplate(subject);
  return ofOperator(subject, operators, template.destination) ?? template;
}
