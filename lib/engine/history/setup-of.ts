import { digest } from '../../inventory/identity';
import type { ContainerSpec } from '../../model/kubernetes/records';
import { maskProbes } from '../../model/masking/masking';
import { handlerOf, mapProbeTypes, timingOf, withDefaults } from '../../model/probe/probe';
import type { PodSetup } from '../../model/probe/probe-history';

/** The pods of one revision share their spec. */
const setups = new WeakMap<ContainerSpec, PodSetup>();

export function setupOf(spec: ContainerSpec): PodSetup {
  const known = setups.get(spec);
  if (known) return known;
  const masked = maskProbes(spec.probes);
  const probes = mapProbeTypes((type) => {
    const [probe, timing] = [masked[type], timingOf(masked[type])];
    return probe && timing && { ...timing, call: digest(handlerOf(withDefaults(probe))) };
  });
  const setup = { image: spec.image, probes };
  setups.set(spec, setup);
  return setup;
}
