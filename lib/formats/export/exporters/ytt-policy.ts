import type { EnsurePolicy } from '../../../model/api/audit';
import type { Export, ExportFile } from '../../../model/api/export';
import { handlerTypeOf, USUAL_STARTUP } from '../../../model/probe/probe';
import { placeholderWarnings } from '../secret-placeholders';
import { comment } from '../safe-text';
import { yamlText } from '../yaml-text';
import { POLICY_PROGRAM } from './ytt-policy-program';

/** The ensure-probes policy as a ytt overlay. */
export function exportPolicy({ liveness, startup, readiness }: EnsurePolicy): Export {
  const wanted = {
    liveness: liveness && handlerTypeOf(liveness) ? liveness : undefined,
    startup: startup ? { ...USUAL_STARTUP, ...startup } : undefined,
    readiness: readiness ?? undefined,
  };
  const text = [
    comment(['Gives each container the probes that it lacks, and never changes an existing probe.'], '#!'),
    ...['overlay', 'template', 'yaml'].map((name) => `#@ load("@ytt:${name}", "${name}")\n`),
    `\n#@ def policy():\n${yamlText({ probes: wanted })}#@ end\n`,
    POLICY_PROGRAM,
  ].join('');
  const file: ExportFile = { name: 'ensure-probes.yaml', language: 'yaml', text };
  const limits = [
    "It changes only pod templates that are in its input: not the probes in an operator's resource, nor a container that is injected later.",
    'It does not report which containers it skips, or why. "probedeck audit -f" on its output shows what is still missing.',
    liveness && !wanted.liveness && "The policy's liveness probe has no handler, so none is added.",
    readiness &&
      'It sees only the Services that are in the same run of ytt. Where there is none, it adds no readiness probe.',
    readiness &&
      !handlerTypeOf(readiness) &&
      "It uses the first port that a Service targets, unless the liveness probe calls another. Unlike Probedeck, it does not skip a port for metrics or for a StatefulSet's peers, or a TCP check that a mesh would always pass.",
    startup &&
      'Unlike Probedeck, it also copies a liveness probe that calls another host or container. That copy could block startup forever.',
  ];
  return {
    format: 'ytt',
    files: [file],
    notes: [
      'Give the overlay to ytt after your manifests. It skips Jobs, CronJobs, pods that do not restart, and init containers that are not sidecars.',
      `To check it, look for the probes in the output of: ytt -f YOUR-MANIFESTS -f ${file.name}`,
    ],
    unsupported: [...placeholderWarnings([file]), ...limits.flatMap((limit) => limit || [])],
  };
}
