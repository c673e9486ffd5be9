import { isMeshProxy } from '../model/kubernetes/mesh';
import type { Ensured, EnsurePolicy, Finding } from '../model/api/audit';
import { portOf, typesIn, USUAL_STARTUP, type Probe, type ProbeType, type SomeProbes } from '../model/probe/probe';
import type { WorkloadContainer } from '../model/kubernetes/workload';
import { neverRuns, writtenPort } from './calls';
import { deriveReadiness, deriveStartup, type Derived } from './derive';
import { whyEditIsRejected } from './edit-rejection';
import { NOTHING_OBSERVED } from './observed';
import { runsToCompletion } from './pod';
import { inputOf } from './rule-input';
import { noLiveness } from './rules/liveness/no-liveness';
import { silencedFixedBy, silenceOf } from './silences';

/** It has no liveness probe: a guessed one can take a fleet down. */
export const DEFAULT_POLICY: EnsurePolicy = { liveness: null, startup: USUAL_STARTUP, readiness: {} };

/** Liveness comes first, since the others are derived from it. */
const STEPS: [ProbeType, (container: WorkloadContainer, wanted: Probe) => Derived][] = [
  ['liveness', (_container, wanted) => wanted],
  ['startup', deriveStartup],
  ['readiness', deriveReadiness],
];

function whyLeftAlone(container: WorkloadContainer): string | null {
  const { kind } = container.workload.ref;
  if (runsToCompletion(container))
    return `This ${kind} runs to completion, and a probe could stop it before it finishes.`;
  if (isMeshProxy(container.spec)) return 'This is a service mesh proxy. The mesh sets its probes.';
  const overlaid = container.spec.notes?.overlaid;
  if (overlaid) return `A probe that is added here may not match what is deployed: ${overlaid}.`;
  return container.injected ? container.control.locked : null;
}

function whyNotApplicable(
  container: WorkloadContainer,
  type: ProbeType,
  probe: Probe,
  spelledOut: boolean,
): string | null {
  const { spec } = container;
  if (neverRuns(probe, spec)) return 'it names a port or a program that the container does not have';
  const port = portOf(probe, spec.ports);
  // The app's containers wait for a sidecar to start, so a check of one of their ports would wait for ever.
  if (spelledOut && spec.role === 'sidecar' && port !== null && !spec.ports.some((own) => own.port === port)) {
    return `this sidecar does not declare port ${port}`;
  }
  return whyEditIsRejected(container, { [type]: probe });
}

function whyUnwanted(container: WorkloadContainer, edits: SomeProbes, findings: Finding[]): string | null {
  // That finding is left out beside `no-probes`.
  if (edits.liveness && silenceOf(noLiveness, container)) return `the finding ${noLiveness.id} is silenced`;
  // What was only observed cannot be told from the settings, where it would always look fixed.
  const written = findings.filter(({ evidence }) => !evidence);
  const silenced = silencedFixedBy(edits, inputOf(container, NOTHING_OBSERVED), written);
  return silenced ? `the finding ${silenced.rule} is silenced` : null;
}

/** The probes that a container lacks. It never changes an existing probe. */
export function ensureProbes(container: WorkloadContainer, policy: EnsurePolicy, findings: Finding[]): Ensured {
  const leftAlone = whyLeftAlone(container);
  if (leftAlone) return { probes: null, skipped: leftAlone };

  const added: SomeProbes = {};
  const reasons: string[] = [];
  for (const [type, derive] of STEPS) {
    const wanted = policy[type];
    if (!wanted || container.spec.probes[type]) continue;
    const soFar = { ...container, spec: { ...container.spec, probes: { ...container.spec.probes, ...added } } };
    const derived = derive(soFar, wanted);
    const reason =
      typeof derived === 'string'
        ? derived
        : (whyUnwanted(soFar, { [type]: derived }, findings) ??
          whyNotApplicable(soFar, type, derived, writtenPort(wanted) !== undefined));
    if (reason) reasons.push(`No ${type} probe is added: ${reason}.`);
    else added[type] = derived as Probe;
  }
  if (typesIn(added).length > 0) return { probes: added, skipped: null };
  return { probes: null, skipped: reasons.join(' ') || 'The container has every probe that the policy requires.' };
}
