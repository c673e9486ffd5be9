import type { Export, ExportFile } from '../../../model/api/export';
import { sameJson } from '../../../model/collections/json';
import { DEFAULT_TIMING, portOf, timingOf, withDefaults, type Probe, type Timing } from '../../../model/probe/probe';
import { printBlocks, type NewBlock } from '../../hcl/print';
import { unsupportedText } from '../unsupported-text';
import { masked, withHclPlaceholders } from '../secret-placeholders';
import { comment } from '../safe-text';
import { changedIn, probesAfter, containerLabel, type ContainerChange } from '../step';
import { isMain, isNativeSidecar, type Exporter, type ExportTarget } from '../targets';

/** One container's block, where it can have one, and what that leaves out. */
interface Translation {
  block: NewBlock | null;
  losses: (string | false | undefined)[];
}

/** Waypoint calls the Deployment "<app>-v<sequence>", and the main container "<app>". */
function appOf({ ref, deployer }: ExportTarget): string {
  return deployer?.tool === 'waypoint' ? ref.name.replace(/-v\d+$/, '') : ref.name;
}

function isSidecar(target: ExportTarget, step: ContainerChange): boolean {
  if (target.deployer?.tool !== 'waypoint') return !isMain(step);
  return ![appOf(target), target.ref.name].includes(step.container.toLowerCase());
}

function lossesOf(probe: Probe, timing: Timing, { spec }: ContainerChange): Translation['losses'] {
  const { httpGet, tcpSocket, terminationGracePeriodSeconds } = probe;
  const ports = spec?.ports ?? [];
  return [
    timing.initialDelaySeconds === 0 && 'reads an initial delay of 0 as its default of 5 s, so the block has 1 s',
    timing.periodSeconds !== DEFAULT_TIMING.periodSeconds &&
      `always has a period of 10 s, not ${timing.periodSeconds} s`,
    timing.successThreshold !== 1 && `always has a success threshold of 1, not ${timing.successThreshold}`,
    terminationGracePeriodSeconds !== undefined && 'cannot give a probe a grace period',
    httpGet?.scheme === 'HTTPS' && 'cannot use HTTPS, and will send plain HTTP',
    Boolean(httpGet?.httpHeaders?.length) && 'cannot send headers',
    (httpGet ?? tcpSocket)?.host && 'can call only the pod, not another host',
    portOf(probe, ports) !== ports[0]?.port &&
      `calls only the container's first port, so make that ${(httpGet ?? tcpSocket)?.port}`,
  ];
}

function translate(step: ContainerChange): Translation {
  if (isNativeSidecar(step)) return { block: null, losses: ['has no native sidecars'] };
  const probes = probesAfter(step);
  const changed = changedIn(step);
  const losses: Translation['losses'] = [
    changed.includes('startup') && probes.startup !== null && 'has no startup probe',
    ...changed.map((type) => type !== 'startup' && !probes[type] && `always creates a ${type} probe`),
  ];
  const type = changed.find((candidate) => candidate !== 'startup' && probes[candidate]);
  const probe = type && probes[type];
  if (!probe) return { block: null, losses: losses.some(Boolean) ? losses : ['has no startup probe to remove'] };
  const timing = timingOf(probe);
  if (!timing) return { block: null, losses: [...losses, 'cannot use a number that is an expression'] };
  if (!probe.httpGet && !probe.tcpSocket) return { block: null, losses: [...losses, 'has only HTTP and TCP checks'] };

  const otherType = type === 'liveness' ? 'readiness' : 'liveness';
  const other = probes[otherType];
  const numbers = {
    initial_delay: Math.max(1, timing.initialDelaySeconds),
    timeout: timing.timeoutSeconds,
    failure_threshold: timing.failureThreshold,
  };
  return {
    block: {
      type: 'container',
      attributes: { probe_path: masked(withDefaults(probe)).httpGet?.path },
      blocks: [{ type: 'probe', attributes: numbers }],
    },
    losses: [
      ...losses,
      !sameJson(withDefaults(probe), other && withDefaults(other)) &&
        `makes both probes from one block, so ${otherType} becomes the same as ${type}`,
      ...lossesOf(probe, timing, step),
    ],
  };
}

function asSidecar(block: NewBlock, { container, spec }: ContainerChange): NewBlock {
  const named = { ...block, attributes: { name: container, ...block.attributes } };
  return { type: 'sidecar', attributes: { image: spec?.image }, blocks: [named] };
}

function fileOf(target: ExportTarget, containers: NewBlock[]): ExportFile {
  const use = { type: 'use', labels: ['kubernetes'], blocks: [{ type: 'pod', blocks: containers }] };
  const app = { type: 'app', labels: [appOf(target)], blocks: [{ type: 'deploy', blocks: [use] }] };
  const head = comment([`Part of the waypoint.hcl for ${target.label}: copy the probes into yours.`]);
  return { name: `${target.stem}-waypoint.hcl`, language: 'hcl', text: head + withHclPlaceholders(printBlocks(app)) };
}

function ofTarget(target: ExportTarget): Pick<Export, 'files' | 'unsupported'> {
  if (target.operator || target.ref.kind !== 'Deployment') {
    return { files: [], unsupported: [`${target.label}: Waypoint creates only Deployments.`] };
  }
  const translations = target.steps.map((step) => ({ step, ...translate(step) }));
  const containers = translations.flatMap(({ step, block }) =>
    block ? [isSidecar(target, step) ? asSidecar(block, step) : block] : [],
  );
  return {
    files: containers.length > 0 ? [fileOf(target, containers)] : [],
    unsupported: translations.flatMap(({ step, losses }) =>
      losses.flatMap((loss) => (loss ? `${containerLabel(step)}: Waypoint ${loss}.` : [])),
    ),
  };
}

const NOTES = [
  'Copy probe_path and the probe block into the same place in your waypoint.hcl. Where there is no probe_path, remove yours: that makes a TCP check.',
  'Remove any probe block or probe_path that is directly in use "kubernetes": Waypoint rejects a setting that is in both places, and from 0.6.0 on it ignores the numbers of that block.',
  'Before Waypoint 0.6.0 there is no container block, and both go directly in use "kubernetes".',
  'To check it, run: waypoint deploy, and look at the probes of the new Deployment.',
];

export const waypoint: Exporter = (targets) => {
  const parts = targets.map(ofTarget);
  const files = parts.flatMap((part) => part.files);
  return {
    files,
    notes: files.length > 0 ? NOTES : [],
    unsupported: [...parts.flatMap((part) => part.unsupported), ...unsupportedText('Waypoint', targets)],
  };
};
