import type { Fix } from '../../../model/api/audit';
import { valueAt } from '../../../model/collections/json';
import { validateWithin } from '../../../model/probe/limits';
import { handlerTypeOf, NUMBER_FIELDS, SCHEMES, type Probe, type ProbeType } from '../../../model/probe/probe';
import type { ProbeEdit } from '../../../model/probe/probe-edit';
import type { Problem } from '../../../model/probe/validation';
import { findFaulty, isExpression, writtenPort } from '../../calls';
import type { Rule, RuleInput } from '../../rule';

/** "5" and "5s" were meant as numbers. Any other text in a number's place is an expression. */
const NUMBER_AS_TEXT = /^-?\d+(\.\d+)?(ms|s|m)?$/;

function isCertain(probe: Probe, { field }: Problem): boolean {
  const value = valueAt(probe, field.split(/[.[\]]+/).slice(0, 2));
  if (NUMBER_FIELDS.some((name) => name === field)) return typeof value !== 'string' || NUMBER_AS_TEXT.test(value);
  if (field.includes('httpHeaders')) return !probe.httpGet?.httpHeaders?.some(({ name }) => isExpression(name));
  return !isExpression(value);
}

function problemsOf({ container }: RuleInput, probe: Probe, type: ProbeType): Problem[] {
  // A probe that a mesh rewrote is left with no handler where its original is lost.
  if (container.spec.meshed) return [];
  const problems = validateWithin(container.control.destination?.limits[type], type, probe);
  return problems.filter((problem) => isCertain(probe, problem));
}

/** Only what has one reading: a number in quotes, and a scheme in lower case. */
function correction(probe: Probe): ProbeEdit {
  const edit: Record<string, unknown> = {};
  for (const field of NUMBER_FIELDS) {
    const value = probe[field];
    if (typeof value === 'string' && /^\d+s?$/.test(value)) edit[field] = parseInt(value);
  }
  const port = writtenPort(probe);
  const scheme = SCHEMES.find(
    (name) => name !== probe.httpGet?.scheme && name === probe.httpGet?.scheme?.toUpperCase(),
  );
  const handler = {
    ...(typeof port === 'string' && /^\d+$/.test(port) && { port: Number(port) }),
    ...(scheme && { scheme }),
  };
  const type = handlerTypeOf(probe);
  return type && Object.keys(handler).length > 0 ? { ...edit, [type]: handler } : edit;
}

function fixOf({ probes }: RuleInput, types: ProbeType[]): Fix {
  const edits = types.map((type) => [type, correction(probes[type] ?? {})]);
  return { probes: Object.fromEntries(edits) as Fix['probes'], label: 'Correct the format of the values' };
}

export const invalidProbe: Rule = {
  id: 'invalid-probe',
  title: 'Probe is invalid',
  severity: 'critical',
  description:
    'The probe breaks a rule of the Kubernetes API: it has no handler or two, a number in quotes, a port out of range, or a similar error. Values that are expressions are not checked.',
  advice: 'Correct the field that the finding names.',
  peers: ['Gatekeeper K8sRequiredProbes (a probe with no handler)'],
  check(subject) {
    const faulty = findFaulty(subject.probes, (probe, type) => problemsOf(subject, probe, type)[0]);
    if (!faulty) return null;
    const { type, probe, found, types } = faulty;
    const value = found.field && valueAt(probe, found.field.split('.'));
    const quoted = typeof value === 'string' && NUMBER_AS_TEXT.test(value);
    const problem = quoted ? `is the text "${value}", not a number` : found.message.replace(/: set one to null$/, '');
    return {
      probe: type,
      message: `The API server rejects this workload, because ${found.field ? `${found.field} of ` : ''}the ${type} probe ${problem}.`,
      fix: fixOf(subject, types),
    };
  },
};
