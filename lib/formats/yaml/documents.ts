import { ProbedeckError } from '../../model/api/errors';
import { isJsonObject, sameJson } from '../../model/collections/json';
import { applySplices, type Splice } from '../format';
import { compose } from './compose';
import { planEdit } from './editor';
import { whyLocked } from './entry';
import { breakNear, lineFinder } from './lines';
import { isCollection, type Node } from './nodes';
import { Printer } from './printer';
import { styleOf } from './style';
import { YamlError } from './yaml-error';

// For YAML that holds no manifests, such as a chart's values or a patch.

function rootsOf(text: string): Node[] {
  return compose(text, { start: 0, end: text.length });
}

/** Those that are not empty. Null for text that is not YAML. */
export function readDocuments(text: string): unknown[] | null {
  try {
    return rootsOf(text).map(({ value }) => value);
  } catch (error) {
    if (error instanceof YamlError) return null;
    throw error;
  }
}

/** A mapping as a document of its own, with no line break at its end. */
export function printDocument(value: unknown, newline = '\n'): string {
  const printer = new Printer('', styleOf('{}', rootsOf('{}')[0] as Node));
  const members = Array.isArray(value)
    ? value.map((item: unknown) => ({ name: null, value: item }))
    : Object.entries(isJsonObject(value) ? value : {}).map(([name, inner]) => ({ name, value: inner }));
  return members.flatMap((member) => printer.member(member, 'block')).join(newline) || '{}';
}

function hasMembers(root: Node): boolean {
  return isCollection(root) && root.members.length > 0;
}

/** The smallest edit after which the text reads as `documents`. Throws "locked" where there is none. */
export function editDocuments(text: string, documents: readonly unknown[]): Splice[] {
  const roots = rootsOf(text);
  const newline = breakNear(text, 0);
  const plans = documents.map((after, index) => {
    const root = roots[index];
    if (root && sameJson(root.value, after)) return { splices: [], sharedValues: [] };
    if (root && hasMembers(root) && Object.keys(after ?? {}).length > 0) return planEdit(text, root, after);
    const printed = printDocument(after, newline);
    const appended = (/(^|[\r\n])$/.test(text) ? '' : newline) + printed + newline;
    const splice = root ? { ...root, text: printed } : { start: text.length, end: text.length, text: appended };
    return { splices: [splice], sharedValues: [] };
  });
  const splices = plans.flatMap((plan) => plan.splices);
  if (sameJson(readDocuments(applySplices(text, splices)), documents)) return splices;
  const [shared] = plans.flatMap((plan) => plan.sharedValues);
  const reason = shared ? whyLocked(shared, lineFinder(text)) : 'The edit would change something else too.';
  throw new ProbedeckError('locked', reason);
}
