import { viewChange } from '../../changes/change-view';
import { oneLine } from '../../formats/export/safe-text';
import { isContainerStep, type ContainerStep, type StoredChange } from '../../history/stored-change';
import type { Viewer } from '../../model/api/people';
import { CAUSE_LABELS, type Cause } from '../../model/api/verdict';
import type { ObjectRef } from '../../model/kubernetes/records';
import { maskText } from '../../model/masking/masking';
import { capitalise, countOf, truncate } from '../../model/text/format';
import { describeEdits, isProbe, type CureEdit } from './wanted';

const MAX_SUBJECT_LENGTH = 72;
/** Tells Probedeck's commits from the user's. */
export const TRAILER = 'Generated-by: Probedeck';

export interface MessagePart {
  target: ObjectRef;
  source: string;
  edits: CureEdit[];
  changes: StoredChange[];
}

/** A forge acts on "fixes #1", "@name" and "[skip ci]" wherever they stand in a message. */
function inert(text: string): string {
  return oneLine(maskText(text))
    .replace(/(?:[#!]|\bGH-|\/issues\/)(?=\d)|(?<!\w)@(?=\w)/gi, '$& ')
    .replace(/\b(skip|no)[ _-](?=ci\b|actions\b|checks\b|azp|pipeline)|\b(ci|actions|azp)[ _-](?=skip\b)/gi, '$1$2.');
}

/** Indented, it is no trailer to Git, and a code block where the message becomes a pull request's description. */
function quoted(lines: string[]): string {
  return lines.map((line) => `    ${inert(line)}`).join('\n');
}

function verdictOf(cause: Cause, diagnosis: ContainerStep['diagnosis']): string[] {
  if (!diagnosis) return [`Verdict: ${CAUSE_LABELS[cause]}`];
  const { confidence, summary, evidence } = diagnosis;
  return [
    `Verdict: ${CAUSE_LABELS[cause]} (${confidence})`,
    quoted([summary]),
    ...(evidence.length > 0 ? ['Evidence:', quoted(evidence)] : []),
  ];
}

function historyOf(viewer: Viewer, change: StoredChange): string[] {
  const { state, detail, summary, createdAt, steps } = viewChange('', viewer, change);
  return [
    ...change.steps.flatMap((step, index) => {
      const visibleCause = steps[index]?.causeBefore;
      return visibleCause && isContainerStep(step) ? verdictOf(visibleCause, step.diagnosis) : [];
    }),
    `Outcome: ${capitalise(state.replace('-', ' '))}`,
    quoted([`Applied to the cluster at ${createdAt.replace(/\.\d+/, '')}: ${summary}`, ...(detail ? [detail] : [])]),
  ];
}

function subjectOf(parts: MessagePart[]): string {
  const texts = new Set(parts.flatMap(({ edits }) => describeEdits(edits).map(({ text }) => text)));
  const who = parts.length === 1 ? parts[0]?.target.name : countOf(parts.length, 'workload');
  const exact = inert(`${who}: ${[...texts].join('. ')}`);
  // A path or a command would be Markdown in the title.
  if (exact.length <= MAX_SUBJECT_LENGTH && /^[\w .,:;/→()-]+$/.test(exact)) return exact;
  const what = new Set(parts.flatMap(({ edits }) => edits.map((edit) => (isProbe(edit) ? 'probes' : 'resources'))));
  return truncate(inert(`Change the ${[...what].sort().join(' and ')} of ${who}`), MAX_SUBJECT_LENGTH);
}

/** It has only what the viewer may see, and never a line of a log. */
export function commitMessage(viewer: Viewer, parts: MessagePart[]): string {
  const paragraphs = parts.flatMap(({ target: { kind, name, namespace }, source, edits, changes }) => [
    inert(`${kind} ${name}${namespace && ` in ${namespace}`}:`),
    quoted([
      `Source: ${source}`,
      ...describeEdits(edits).map(({ container, text }) => `Container ${container}: ${text}`),
    ]),
    ...(changes.length > 0
      ? changes.flatMap((change) => historyOf(viewer, change))
      : ['Outcome: Not tried in the cluster']),
  ]);
  return `${[subjectOf(parts), ...paragraphs, TRAILER].join('\n\n')}\n`;
}
