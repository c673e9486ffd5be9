import type { Component, Operator } from '../operator';

const ROOK = { name: 'Rook', group: 'ceph.rook.io', strategy: 'merge', skipLabel: 'mon_canary' } as const;

function daemon(container: string, noun = container): Component {
  const path = 'spec.healthCheck.{probe}Probe.{container}.probe';
  return { container, noun, path, offSwitch: 'disabled', probes: ['startup', 'liveness'] };
}

export const rook: Operator[] = [
  { ...ROOK, kind: 'CephCluster', components: [daemon('mon'), daemon('mgr'), daemon('osd', 'OSD')] },
  {
    ...ROOK,
    kind: 'CephFilesystem',
    components: [
      {
        container: 'mds',
        noun: 'MDS daemon',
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
        path: 'spec.healthCheck.{probe}Probe.probe',
        offSwitch: 'disabled',
        probes: ['startup', 'readiness'],
        whyNot: { liveness: 'Rook gives a gateway no liveness probe, on purpose.' },
      },
    ],
  },
];
