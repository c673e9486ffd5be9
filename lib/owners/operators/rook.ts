import type { Component, Operator } from '../operator';

const DO_NOT_RECONCILE = 'ceph.rook.io/do-not-reconcile';
const ROOK = {
  name: 'Rook',
  group: 'ceph.rook.io',
  strategy: 'merge',
  skipLabel: 'mon_canary',
  pauses: [[['metadata', 'labels', 'do_not_reconcile'], 'true']],
  pauseLabel: DO_NOT_RECONCILE,
} as const;

function daemon(container: string, noun = container): Component {
  const path = 'spec.healthCheck.{probe}Probe.{container}.probe';
  return {
    container,
    noun,
    path,
    resources: 'spec.resources.{container}',
    offSwitch: 'disabled',
    probes: ['startup', 'liveness'],
  };
}

export const rook: Operator[] = [
  {
    ...ROOK,
    kind: 'CephCluster',
    pauses: [[['metadata', 'labels', DO_NOT_RECONCILE]], ...ROOK.pauses],
    components: [daemon('mon'), daemon('mgr'), daemon('osd', 'OSD')],
  },
  {
    ...ROOK,
    kind: 'CephFilesystem',
    components: [
      {
        container: 'mds',
        noun: 'MDS daemon',
        resources: 'spec.metadataServer.resources',
        path: 'spec.metadataServer.{probe}Probe.probe',
        offSwitch: 'disabled',
        probes: ['liveness'],
        whyNot: { startup: "Rook has no startup command for an MDS, and the liveness command names one daemon's id." },
      },
    ],
  },
  {
    ...ROOK,
    kind: 'CephObjectStore',
    components: [
      {
        container: 'rgw',
        noun: 'gateway',
        resources: 'spec.gateway.resources',
        path: 'spec.healthCheck.{probe}Probe.probe',
        offSwitch: 'disabled',
        probes: ['startup', 'readiness'],
        whyNot: { liveness: 'Rook gives a gateway no liveness probe, on purpose.' },
      },
    ],
  },
  {
    ...ROOK,
    kind: 'CephNFS',
    components: [
      {
        container: 'nfs-ganesha',
        noun: 'NFS server',
        resources: 'spec.server.resources',
        path: 'spec.server.{probe}Probe.probe',
        offSwitch: 'disabled',
        probes: ['liveness'],
      },
    ],
  },
];
