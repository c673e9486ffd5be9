import type { Probe } from '../../../model/probe/probe';
import { findFaulty, isExpression, masked, nameFaulty } from '../../calls';
import { usesShell } from '../../commands';
import { withEvidence, failuresSeen } from '../../evidence';
import { containerTraitsOf } from '../../pod';
import type { Rule } from '../../rule';

/** `$$(X)` is how Kubernetes writes that text itself. */
const REFERENCE = /(?<!\$)\$\(([A-Za-z_][\w.-]{0,100})\)/g;

function namesIn(texts: (string | undefined)[]): string[] {
  return [...texts.join(' ').matchAll(REFERENCE)].map(([, name = '']) => name);
}

function faultOf(probe: Probe, literalEnv: readonly string[] | undefined): string | null {
  const { httpGet, exec } = probe;
  if (namesIn([httpGet?.path]).length > 0)
    return 'sends a $(…) in its path as literal text, because HTTP probes do not expand variables';
  if (namesIn(httpGet?.httpHeaders?.map(({ value }) => value) ?? []).length > 0) {
    return 'sends a $(…) in a header as literal text, because HTTP probes do not expand variables';
  }
  // To a shell, $(name) runs a command.
  if (!exec || !literalEnv || literalEnv.some(isExpression) || usesShell(probe)) return null;
  const name = namesIn(exec.command ?? []).find((candidate) => !literalEnv.includes(candidate));
  if (!name) return null;
  const shown = namesIn(masked(probe).exec?.command ?? []).includes(name) ? `$(${name})` : 'a $(…)';
  return `never gets the value of ${shown}, because a command expands only variables that have a literal value`;
}

export const unexpandedVariable: Rule = {
  id: 'unexpanded-variable',
  title: 'Variable in a probe is never expanded',
  severity: 'warning',
  description:
    "Kubernetes does not expand `$(NAME)` in HTTP probes. In a command it expands only the container's literal `env` values, not those from a Secret, a ConfigMap or a field.",
  advice: 'Run the check through `sh -c` and write `$NAME`, or use an endpoint that needs no variable.',
  hazards: [17],
  check({ container, probes, observed }) {
    const faulty = findFaulty(probes, (probe) => faultOf(probe, containerTraitsOf(container)?.literalEnv));
    if (!faulty) return null;
    const evidence = failuresSeen(observed, faulty.types, ['http-status', 'exec-failed']);
    return {
      probe: faulty.type,
      message: `${nameFaulty(faulty)} ${faulty.found}.`,
      ...withEvidence(observed, evidence, ['auth-required', 'wrong-path', 'exec-broken', 'app-unhealthy']),
    };
  },
};
