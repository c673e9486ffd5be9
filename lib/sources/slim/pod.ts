import { truncate } from '../../model/format';
import type { ContainerStatusManifest, PodManifest, PodSpecManifest } from '../../model/manifest';
import { secretsIn } from '../../model/masking';
import { PROBE_TYPES, probeKey, type Probe } from '../../model/probe';
import type { ContainerStatus, PodRecord } from '../../model/records';
import { isSecretVariable } from '../../model/secrets';
import { adapterFor } from '../../owners/registry';
import { seeThroughMesh } from './mesh';
import { LONGEST_REASON, parseTime, readMetadata } from './metadata';
import { allContainers, isSidecar, slimPodSpec } from './pod-spec';
import { slimTraits } from './traits';

function slimStatus({
  name,
  state,
  lastState,
  ready,
  started,
  restartCount,
}: ContainerStatusManifest): ContainerStatus {
  const ended = state?.terminated ?? lastState?.terminated;
  const idleState = state?.terminated ? 'terminated' : 'waiting';
  return {
    name,
    state: state?.running ? 'running' : idleState,
    waitingReason: state?.waiting?.reason ? truncate(state.waiting.reason, LONGEST_REASON) : null,
    startedAt: parseTime(state?.running?.startedAt),
    started: started ?? Boolean(state?.running),
    ready: ready ?? false,
    restarts: restartCount ?? 0,
    termination: ended
      ? {
          exitCode: ended.exitCode,
          reason: truncate(ended.reason ?? '', LONGEST_REASON),
          startedAt: parseTime(ended.startedAt),
          finishedAt: parseTime(ended.finishedAt),
        }
      : null,
  };
}

function whyBlocked({ spec, status }: PodManifest): string | null {
  if (status?.conditions?.some(({ reason }) => reason === 'Unschedulable')) return 'no node can take the pod';
  const failing = status?.initContainerStatuses?.find(({ name, state, restartCount }) => {
    if (spec.initContainers?.some((container) => container.name === name && isSidecar(container))) return false;
    if (state?.terminated) return state.terminated.exitCode !== 0;
    return Boolean(restartCount) || /Err|BackOff/.test(state?.waiting?.reason ?? '');
  });
  return failing ? `its init container ${failing.name} keeps failing` : null;
}

/** What a probe's output or a log could give away: secret-looking env values, and those that a command expands. */
function knownSecrets(spec: PodSpecManifest): string[] {
  const secrets = allContainers(spec).flatMap((container) => {
    const probes = PROBE_TYPES.map((type) => container[probeKey(type)] as Probe | undefined);
    const commands = probes.flatMap((probe) => probe?.exec?.command ?? []).join(' ');
    const values = (container.env ?? []).flatMap(({ name, value }) =>
      typeof value === 'string' && (commands.includes(`$(${name})`) || isSecretVariable(name, value)) ? [value] : [],
    );
    return [...values, ...probes.flatMap(secretsIn)];
  });
  return [...new Set(secrets)];
}

let lastSearch: { searched: string; secrets: string[] } | undefined;

/** The search is most of a pod's cost, and a list has the pods of one template side by side. */
function secretsOf(spec: PodSpecManifest): string[] {
  const searched = JSON.stringify(
    allContainers(spec).map((container) => [container.env, PROBE_TYPES.map((type) => container[probeKey(type)])]),
  );
  if (lastSearch?.searched !== searched) lastSearch = { searched, secrets: knownSecrets(spec) };
  return lastSearch.secrets;
}

export function slimPod(pod: PodManifest): PodRecord {
  const { metadata, spec, status } = pod;
  const readiness = status?.conditions?.find(({ type }) => type === 'Ready');
  const base = readMetadata({ apiVersion: 'v1', kind: 'Pod' }, pod);
  const hasTemplate = base.owner !== null && adapterFor(base.owner) !== undefined;
  return {
    type: 'pod',
    ...base,
    node: spec.nodeName ?? null,
    ip: status?.podIP ?? null,
    phase: status?.phase ?? 'Pending',
    deleting: Boolean(metadata.deletionTimestamp),
    isStatic: metadata.annotations?.['kubernetes.io/config.mirror'] !== undefined,
    revision: {
      templateHash: metadata.labels?.['pod-template-hash'] ?? null,
      controllerHash: metadata.labels?.['controller-revision-hash'] ?? null,
      templateGeneration: metadata.labels?.['pod-template-generation'] ?? null,
    },
    ready: readiness?.status === 'True',
    readyChangedAt: parseTime(readiness?.lastTransitionTime),
    blocked: whyBlocked(pod),
    spec: seeThroughMesh(slimPodSpec(spec, hasTemplate ? null : slimTraits(pod)), spec),
    statuses: [...(status?.containerStatuses ?? []), ...(status?.initContainerStatuses ?? [])].map(slimStatus),
    secrets: secretsOf(spec),
  };
}
