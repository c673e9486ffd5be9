import { truncate } from '../../model/text/format';
import type { ContainerStatusManifest, PodManifest, PodSpecManifest } from '../../model/kubernetes/manifest';
import { printedSecretsOf } from '../../model/masking/masking';
import { PROBE_TYPES, probeKey, type Probe } from '../../model/probe/probe';
import type { ContainerStatus, PodRecord } from '../../model/kubernetes/records';
import { isSecretVariable } from '../../model/masking/secrets';
import { adapterFor } from '../../owners/registry';
import { withOriginalProbes } from './mesh';
import { MAX_MESSAGE_LENGTH, MAX_REASON_LENGTH, parseTime, readMetadata } from './metadata';
import { allContainers, slimPodSpec } from './pod-spec';
import { serviceNamesIn } from './service-names';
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
  // That of a back-off changes at every turn, and says nothing.
  const waitingMessage = state?.waiting?.reason !== 'CrashLoopBackOff' && state?.waiting?.message;
  return {
    name,
    state: state?.running ? 'running' : idleState,
    waitingReason: state?.waiting?.reason ? truncate(state.waiting.reason, MAX_REASON_LENGTH) : null,
    ...(waitingMessage && { waitingMessage: truncate(waitingMessage, MAX_MESSAGE_LENGTH) }),
    startedAt: parseTime(state?.running?.startedAt),
    started: started ?? Boolean(state?.running),
    ready: ready ?? false,
    restarts: restartCount ?? 0,
    termination: ended
      ? {
          exitCode: ended.exitCode,
          reason: truncate(ended.reason ?? '', MAX_REASON_LENGTH),
          startedAt: parseTime(ended.startedAt),
          finishedAt: parseTime(ended.finishedAt),
          ...(ended.message && { message: truncate(ended.message, MAX_MESSAGE_LENGTH) }),
        }
      : null,
  };
}

function problemOf({ status }: PodManifest): PodRecord['problem'] {
  const condition = status?.conditions?.find(
    ({ type, status: holds, reason }) =>
      (type === 'PodScheduled' && holds === 'False') ||
      (type === 'DisruptionTarget' && reason === 'TerminationByKubelet') ||
      (type === 'Ready' && reason === 'ReadinessGatesNotReady'),
  );
  const { reason, message } = (status?.reason ? status : condition) ?? {};
  if (!reason) return null;
  return {
    reason: truncate(reason, MAX_REASON_LENGTH),
    message: truncate(message ?? '', MAX_MESSAGE_LENGTH),
    at: parseTime(condition?.lastTransitionTime),
  };
}

/** What a probe's output or a log could give away: the secrets in commands, and env values that look secret or that a probe expands. */
function knownSecrets(spec: PodSpecManifest): string[] {
  const secrets = allContainers(spec).flatMap((container) => {
    const probes = PROBE_TYPES.map((type) => container[probeKey(type)] as Probe | undefined);
    const commands = probes.flatMap((probe) => probe?.exec?.command ?? []).join(' ');
    const values = (container.env ?? []).flatMap(({ name, value }) =>
      typeof value === 'string' && (commands.includes(`$(${name})`) || isSecretVariable(name, value)) ? [value] : [],
    );
    const command = [container.command, container.args].flat().filter((word) => typeof word === 'string');
    return [...values, ...[...probes, { exec: { command } }].flatMap(printedSecretsOf)];
  });
  return [...new Set(secrets)];
}

type Findings = Pick<PodRecord, 'secrets' | 'serviceNames'>;

let lastSearch: { searched: string; findings: Findings } | undefined;

/** The search is most of a pod's cost, and a list has the pods of one template side by side. */
function search(spec: PodSpecManifest): Findings {
  const searched = JSON.stringify(
    allContainers(spec).map((container) => [
      container.name,
      container.env,
      container.command,
      container.args,
      PROBE_TYPES.map((type) => container[probeKey(type)]),
    ]),
  );
  if (lastSearch?.searched !== searched) {
    lastSearch = { searched, findings: { secrets: knownSecrets(spec), serviceNames: serviceNamesIn(spec) } };
  }
  return lastSearch.findings;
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
    ...(metadata.deletionTimestamp && { deleteBy: parseTime(metadata.deletionTimestamp) }),
    isStatic: metadata.annotations?.['kubernetes.io/config.mirror'] !== undefined,
    revision: {
      templateHash: metadata.labels?.['pod-template-hash'] ?? null,
      controllerHash: metadata.labels?.['controller-revision-hash'] ?? null,
      templateGeneration: metadata.labels?.['pod-template-generation'] ?? null,
    },
    ready: readiness?.status === 'True',
    readyChangedAt: parseTime(readiness?.lastTransitionTime),
    problem: problemOf(pod),
    spec: withOriginalProbes(slimPodSpec(spec, hasTemplate ? null : slimTraits(pod)), spec),
    statuses: [...(status?.containerStatuses ?? []), ...(status?.initContainerStatuses ?? [])].map(slimStatus),
    ...search(spec),
  };
}
