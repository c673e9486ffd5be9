import type { EnsurePolicy } from '../../../model/api/audit';
import type { Export, ExportFile } from '../../../model/api/export';
import { handlerTypeOf, USUAL_STARTUP } from '../../../model/probe/probe';
import { gapsIn } from '../secret-placeholders';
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
    comment(['Gives each container the probes that it lacks, and never touches one that it has.'], '#!'),
    ...['overlay', 'template', 'yaml'].map((name) => `#@ load("@ytt:${name}", "${name}")\n`),
    `\n#@ def policy():\n${yamlText({ probes: wanted })}#@ end\n`,
    POLICY_PROGRAM,
  ].join('');
  const file: ExportFile = { name: 'ensure-probes.yaml', language: 'yaml', text };
  const limits = [
    "It changes only pod templates that are in its input: not the probes in an operator's resource, nor a container that is injected later.",
    'It does not name the containers that it skips, nor why. "probedeck audit -f" on its output shows what is still missing.',
    liveness && !wanted.liveness && "The policy's liveness probe has no handler, so none is added.",
    readiness &&
      'It sees only the Services that are in the same run of ytt. Where there is none, it adds no readiness probe.',
    readiness &&
      !handlerTypeOf(readiness) &&
      "It takes the first port that a Service targets, unless liveness calls another. Unlike Probedeck, it does not pass over a port for metrics or for a StatefulSet's peers, nor a TCP check that a mesh would always pass.",
    startup &&
      'Unlike Probedeck, it also copies a liveness probe that calls another host or container, and that could hold a start back for good.',
  ];
  return {
    format: 'ytt',
    files: [file],
    notes: [
      'Give the overlay to ytt after your manifests. It skips Jobs, CronJobs, pods that do not restart, and init containers that are not sidecars.',
      `To check it, look for the probes in the output of: ytt -f YOUR-MANIFESTS -f ${file.name}`,
    ],
    unsupported: [...gapsIn([file]), ...limits.flatMap((limit) => limit || [])],
  };
}
