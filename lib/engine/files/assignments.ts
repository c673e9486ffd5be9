import { readDocuments } from '../../formats/yaml/documents';
import { ProbedeckError } from '../../model/api/errors';
import { probeEdits } from '../../model/api/requests';
import { isJsonObject } from '../../model/collections/json';
import { HANDLER_TYPES, handlerTypeOf, NUMBER_FIELDS, PROBE_TYPES, probeKey } from '../../model/probe/probe';
import type { HandlerType, Probe, Probes, ProbeType } from '../../model/probe/probe';
import { applyEdit, editBetween, type ProbeEdit, type ProbeEdits } from '../../model/probe/probe-edit';
import { listOf } from '../../model/text/format';
import { nest } from '../../owners/field-patch';

/** One `PROBE.FIELD=VALUE` of `probedeck set`. */
export interface Assignment {
  type: ProbeType;
  /** Null removes the probe. */
  edit: ProbeEdit | null;
}

/** Their values are taken as they are typed, and not as YAML, unless they are in double quotes. */
const TEXT_FIELDS = ['path', 'host', 'service'];

export function parseAssignment(text: string): Assignment {
  const [, key, written = ''] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (!key) throw new ProbedeckError('bad-request', 'Write each change as in liveness.timeoutSeconds=9.');
  const invalid = (reason: string): ProbedeckError =>
    new ProbedeckError('bad-request', `Cannot set ${key}: ${reason}.`);
  const [name, ...path] = key.split('.');
  const type = PROBE_TYPES.find((each) => name === each || name === probeKey(each));
  if (!type) throw invalid(`it must begin with ${listOf(PROBE_TYPES, 'or')}`);
  if (written === '') throw invalid('it has no value. To remove it, set it to null');

  const isText = TEXT_FIELDS.includes(path.at(-1) ?? '') && !/^null$|^"/.test(written);
  const [value] = isText ? [written] : (readDocuments(written) ?? []);
  if (value === undefined) throw invalid('its value is not valid YAML');
  const edit = nest(path, value) as Assignment['edit'];
  const [issue] = probeEdits.safeParse({ [type]: edit }).error?.issues ?? [];
  if (!issue) return { type, edit };
  if (issue.code === 'invalid_type')
    throw invalid(`expected ${issue.expected === 'array' ? 'a list' : issue.expected}`);
  if (issue.code !== 'unrecognized_keys') throw invalid(issue.message);
  const known = issue.path.length === 1 ? `. A probe has ${listOf([...NUMBER_FIELDS, ...HANDLER_TYPES])}` : '';
  throw invalid(`there is no field ${listOf(issue.keys)}${known}`);
}

/** A probe has one handler, so a new one takes the place of the old, and its port. */
function withOneHandler(probe: Probe | null, edit: ProbeEdit | null): ProbeEdit | null {
  const old = probe && handlerTypeOf(probe);
  const next = HANDLER_TYPES.find((handler: HandlerType) => isJsonObject(edit?.[handler]));
  if (!edit || !old || !next || old === next) return edit;
  const port = old === 'exec' || next === 'exec' ? undefined : probe[old]?.port;
  return { ...edit, [old]: null, [next]: { port, ...edit[next] } };
}

/** The assignments, in turn, as one edit of these probes. */
export function editsFrom(assignments: readonly Assignment[], probes: Probes): ProbeEdits {
  const after = { ...probes };
  for (const { type, edit } of assignments) after[type] = applyEdit(after[type], withOneHandler(after[type], edit));
  return Object.fromEntries(assignments.map(({ type }) => [type, editBetween(probes[type], after[type])]));
}
