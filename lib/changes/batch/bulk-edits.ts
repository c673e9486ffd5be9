import { ensureProbes } from '../../audit/ensure';
import { RULES } from '../../audit/registry';
import type { Ensured, EnsurePolicy, Finding } from '../../model/api/audit';
import { isOpen } from '../../model/api/audit-report';
import { sameJson } from '../../model/collections/json';
import { FIELD_LABELS } from '../../model/probe/describe-change';
import { ProbedeckError } from '../../model/api/errors';
import { listOf } from '../../model/text/format';
import { whyMisplaced } from '../../model/masking/placeholder-places';
import { NUMBER_FIELDS, typesIn } from '../../model/probe/probe';
import { combineEdits, type ProbeEdits } from '../../model/probe/probe-edit';
import type { BatchAction } from '../../model/api/requests';
import type { Tuning } from '../../model/api/tuning';
import type { WorkloadContainer } from '../../model/kubernetes/workload';

const SEE_VERDICT = 'It has a verdict in Triage, which says what to change first.';

/** What a batch does to each container. */
export interface BulkEdit {
  title: string;
  editsFor(container: WorkloadContainer, findings: Finding[], tuning: Tuning | null): Ensured;
}

function skip(reason: string): Ensured {
  return { probes: null, skipped: reason };
}

/** It leaves a container with a verdict alone, since a copy of a failing probe would fail too. */
function ensure(policy: EnsurePolicy): BulkEdit {
  return {
    title: 'Ensure probes',
    editsFor: (container, findings, tuning) =>
      [tuning, ...findings].some((each) => each?.inTriage)
        ? skip(SEE_VERDICT)
        : ensureProbes(container, policy, findings),
  };
}

function fixRule(id: string): BulkEdit {
  const rule = RULES.find((candidate) => candidate.id === id);
  if (!rule) throw new ProbedeckError('bad-request', 'There is no such rule. docs/rules.md lists them.');
  return {
    title: `Fix: ${rule.title}`,
    editsFor(_container, findings) {
      const own = findings.filter((finding) => finding.rule === id);
      const open = own.filter(isOpen);
      const fixes = open.flatMap(({ fix }) => fix?.probes ?? []);
      if (own.length === 0) return skip('It has no such finding.');
      if (open.length === 0) return skip('Its finding is silenced.');
      if (fixes.length > 0) return { probes: combineEdits(fixes), skipped: null };
      return skip(open.some(({ inTriage }) => inTriage) ? SEE_VERDICT : 'Its finding has no safe fix.');
    },
  };
}

/** Only numbers are spelt out, since a handler may hold a secret. */
function describeEdits(edits: ProbeEdits): string {
  const parts = typesIn(edits).flatMap((type) => {
    const edit = edits[type];
    if (!edit) return `no ${type} probe`;
    const numbers = NUMBER_FIELDS.filter((field) => edit[field] !== undefined).map((field) => {
      const value = edit[field] === null ? 'its default' : `${edit[field]}${field.endsWith('Seconds') ? ' s' : ''}`;
      return `${type} ${FIELD_LABELS[field]} to ${value}`;
    });
    return numbers.length < Object.keys(edit).length ? [...numbers, `the ${type} handler`] : numbers;
  });
  if (parts.length === 0) throw new ProbedeckError('bad-request', 'The action sets nothing. Name a probe and a field.');
  return `Set ${listOf(parts)}`;
}

/** It changes the probes that a container has, and adds none. */
function setFields(edits: ProbeEdits): BulkEdit {
  return {
    title: describeEdits(edits),
    editsFor({ spec }) {
      const present = typesIn(edits).filter((type) => spec.probes[type]);
      if (present.length === 0) return skip(`It has no ${listOf(typesIn(edits), 'or')} probe.`);
      const probes = Object.fromEntries(present.map((type) => [type, edits[type]]));
      // A placeholder in the action was read from one container, at a revision that the request does not name.
      const misplaced = whyMisplaced(probes, spec.probes);
      return misplaced ? skip(misplaced) : { probes, skipped: null };
    },
  };
}

const APPLY_RECOMMENDATIONS: BulkEdit = {
  title: 'Apply recommendations',
  editsFor(_container, findings, tuning) {
    const probes = tuning?.recommended?.probes;
    const silenced = probes && findings.find((finding) => !isOpen(finding) && sameJson(finding.fix?.probes, probes));
    if (silenced) return skip(`Its recommendation would fix ${silenced.rule}, which is silenced.`);
    if (probes) return { probes, skipped: null };
    if (!tuning) return skip('It has no probes.');
    return skip(
      tuning.risk === 'fine'
        ? 'Its probes are fine.'
        : `It has no recommendation. ${tuning.nextStep ?? tuning.summary}`,
    );
  },
};

export function bulkEditOf(action: BatchAction, policy: EnsurePolicy): BulkEdit {
  switch (action.type) {
    case 'ensure':
      return ensure(policy);
    case 'fix':
      return fixRule(action.rule);
    case 'tune':
      return APPLY_RECOMMENDATIONS;
    case 'set':
      return setFields(action.probes);
  }
}
