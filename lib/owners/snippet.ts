import { dump } from 'js-yaml';
import { pathOf, type Destination } from '../model/kubernetes/destination';
import { probeKey, typesIn, type SomeProbes } from '../model/probe/probe';
import { nest } from './field-patch';

/** The probes where their owner would hold them, as YAML to merge in by hand. They must be masked already. */
export function snippetOf({ target, slot }: Destination, probes: SomeProbes): string {
  const types = typesIn(probes);
  const fields = types.flatMap((type) => {
    const probe = probes[type];
    // Knative refuses a timeout or a threshold unless the period is set too.
    return probe ? [[probeKey(type), { periodSeconds: 10, ...probe }]] : [];
  });
  const removed = types.filter((type) => !probes[type]).map((type) => `# Remove its ${probeKey(type)}.\n`);
  return [
    `# Copy the probe into ${target.kind} ${target.name} by hand.\n# Its container may have no name there.\n`,
    ...removed,
    dump(nest(pathOf(slot, 'liveness').slice(0, -1), Object.fromEntries(fields)), { lineWidth: -1, noRefs: true }),
  ].join('');
}
