import { digest } from '../../inventory/identity';
import type { ContainerSpec } from '../../model/kubernetes/records';
import type { Workload } from '../../model/kubernetes/workload';
import type { SomeProbes } from '../../model/probe/probe';

/** An operator may rewrite any annotation as it passes a probe on, so there only the container's own settings count. */
export function templateDigest(
  { workload, spec }: { workload: Pick<Workload, 'record'>; spec: ContainerSpec },
  operator: string | null,
  after: SomeProbes = {},
): string {
  const { fingerprint, settings } = workload.record?.template ?? {};
  return digest(
    operator ? [spec.image, spec.resources, settings?.[spec.name]] : [fingerprint, { ...spec.probes, ...after }],
  );
}
