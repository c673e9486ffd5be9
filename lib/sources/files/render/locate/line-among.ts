import { valueAt } from '../../../../model/collections/json';
import type { Excerpt } from '../excerpt';

const HANDLERS = ['httpGet', 'tcpSocket', 'grpc', 'exec'];

export interface FileLine {
  file: string;
  line: number;
}

/** Of the places that set one probe, strongest last. A field that none of them sets belongs with the handler. */
export function lineAmong(probes: readonly Excerpt[], fields: readonly string[]): FileLine | undefined {
  const setIn = ({ value }: Excerpt, keys: readonly string[]): string | undefined =>
    keys.find((key) => valueAt(value, [key]) !== undefined);
  const chosen =
    fields.length === 0
      ? probes.at(-1)
      : (probes.findLast((each) => setIn(each, fields)) ??
        probes.findLast((each) => setIn(each, HANDLERS)) ??
        probes[0]);
  const field = chosen && setIn(chosen, fields);
  return chosen && { file: chosen.file, line: chosen.lineOf(field ? [field] : []) };
}
