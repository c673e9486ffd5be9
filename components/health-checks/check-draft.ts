import {
  fieldsIn,
  isNumberField,
  type CheckEdit,
  type CheckField,
  type HealthCheck,
} from '@/lib/model/health-check/health-check';
import { asWritten } from '@/lib/model/health-check/text';
import { mergeWhole, type ChooseSide } from '../editor/merge/three-way';
import { labelOf } from './describe';

/** What has been typed. A field that was never touched is absent, and so follows the file. */
export type CheckDraft = Partial<Record<CheckField, string>>;

export function writtenText({ settings }: HealthCheck, field: CheckField): string {
  return String(asWritten(settings[field]) ?? '');
}

export function toCheckDraft(edit: CheckEdit): CheckDraft {
  return Object.fromEntries(fieldsIn(edit).map((field) => [field, String(edit[field] ?? '')]));
}

/** An emptied field goes back to its default. Text in a number's place stays text, for validation to refuse. */
export function toCheckEdit(healthCheck: HealthCheck, draft: CheckDraft): CheckEdit {
  const entries = fieldsIn(draft).flatMap((field) => {
    const text = (isNumberField(field) ? draft[field]?.trim() : draft[field]) ?? '';
    const value = isNumberField(field) && /^-?\d+$/.test(text) ? Number(text) : text;
    return String(value) === writtenText(healthCheck, field) ? [] : [[field, value === '' ? null : value]];
  });
  return Object.fromEntries(entries) as CheckEdit;
}

/** My edit of `base`, as a draft over their version. */
export function rebaseCheckEdit(base: HealthCheck, edit: CheckEdit, theirs: HealthCheck, ask: ChooseSide): CheckDraft {
  const typed = toCheckDraft(edit);
  const entries = fieldsIn(typed).map((field) => {
    const versions = { base: writtenText(base, field), mine: typed[field] ?? '', theirs: writtenText(theirs, field) };
    return [field, mergeWhole(labelOf(field), versions, (text) => text || null, ask)];
  });
  return Object.fromEntries(entries) as CheckDraft;
}
