import { ProbedeckError } from '../../model/api/errors';
import {
  fieldsIn,
  isExpression,
  type CheckEdit,
  type CheckField,
  type HealthCheck,
} from '../../model/health-check/health-check';
import { CHECK_LABELS } from '../../model/health-check/text';
import { truncate } from '../../model/text/format';
import type { JsonObject } from '../../model/collections/json';
import { formatLocation } from '../../model/files/location';
import { maskText } from '../../model/masking/masking';
import { applySplices, type Splice } from '../format';
import { Code, printAttributes, printBlocks } from '../hcl/print';
import { changeMembers } from '../hcl/splices';
import type { SettingRefs } from './parts';
import { locate, type HclFile, type SettingGroup, type SettingRef } from './settings';

export interface FileEdit {
  file: string;
  before: string;
  after: string;
}

const MAX_QUOTED_LENGTH = 80;

function whyLocked({ settings }: HealthCheck, field: CheckField, { scope, key }: SettingRef): string | null {
  const value = settings[field];
  const subject = `The ${CHECK_LABELS[field]} at ${formatLocation(locate(scope, key))}`;
  if (scope.dynamic) return `${subject} is in a dynamic block, which Terraform generates. Change it there yourself.`;
  if (!isExpression(value)) return null;
  const written = truncate(maskText(value.expression), MAX_QUOTED_LENGTH);
  return `${subject} comes from ${written}. Change it where that is set, or replace it with the value yourself.`;
}

function missing({ check, group, name }: HealthCheck, field: CheckField, edit: CheckEdit): ProbedeckError {
  if (field !== 'initialDelaySec' || !group) {
    const subject = check
      ? `${check.resource} has no ${CHECK_LABELS[field]}`
      : `The check of ${name} is not in its folder`;
    return new ProbedeckError('invalid-probe', `${subject}.`, {
      problems: [{ field, message: 'does not apply here' }],
    });
  }
  const isResource = group.resource.startsWith('google_');
  const reference =
    check && !isResource ? `${group.resource}.health_check.self_link` : 'google_compute_health_check.NAME.id';
  const attributes = {
    health_check: check && !group.resource.startsWith('module.') ? undefined : new Code(reference),
    initial_delay_sec: edit.initialDelaySec,
  };
  const snippet = isResource
    ? printBlocks({ type: 'auto_healing_policies', attributes })
    : printAttributes({ auto_healing_policies: attributes });
  const message = `${name} has no auto_healing_policies. Adding them makes Google recreate unhealthy VMs, so add them by hand.`;
  return new ProbedeckError('locked', message, { snippet });
}

/** An object that is not written yet is added to its parent. */
function splicesFor({ source, holder, parent, name }: SettingGroup, set: JsonObject): Splice[] {
  if (holder && 'kind' in holder) return changeMembers(source.text, holder, { set });
  const addsSomething = Object.values(set).some((value) => value !== undefined);
  return parent && addsSomething ? splicesFor(parent, { [name]: set }) : [];
}

/** The files that the edit changes, and no more of them than it must. Throws "locked" where it cannot be made. */
export function editFiles(healthCheck: HealthCheck, settingRefs: SettingRefs, edit: CheckEdit): FileEdit[] {
  const sets = new Map<SettingGroup, JsonObject>();
  for (const field of fieldsIn(edit)) {
    const [settingRef, value] = [settingRefs[field], edit[field] ?? undefined];
    if (value === healthCheck.settings[field]) continue;
    if (!settingRef) throw missing(healthCheck, field, edit);
    const reason = whyLocked(healthCheck, field, settingRef);
    if (reason)
      throw new ProbedeckError('locked', reason, { snippet: printAttributes({ [settingRef.key]: edit[field] }) });
    sets.set(settingRef.scope, { ...sets.get(settingRef.scope), [settingRef.key]: value });
  }
  const splices = new Map<HclFile, Splice[]>();
  for (const [scope, set] of sets)
    splices.set(scope.source, [...(splices.get(scope.source) ?? []), ...splicesFor(scope, set)]);
  return [...splices].map(([{ file, text }, own]) => ({ file, before: text, after: applySplices(text, own) }));
}
