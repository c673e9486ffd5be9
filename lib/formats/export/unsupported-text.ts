import { formatPath } from '../../model/collections/json';
import type { ExportTarget } from './targets';

/** These tools read their own JSON as YAML, which forbids such characters or takes them for a line end. */
const CONTROL = {
  what: 'a control character',
  isIn: (text: string) => /[\u007f-\u009f\u2028\u2029\ufffe\uffff]/.test(text),
};
/** HCL normalises every string. */
const DECOMPOSED = { what: 'text that is not in Unicode form NFC', isIn: (text: string) => text !== text.normalize() };

const UNSUPPORTED = { Kustomize: CONTROL, Helm: CONTROL, Terraform: DECOMPOSED, Waypoint: DECOMPOSED };

/** The text that a tool itself does not keep, so that no quoting in the export can help. */
export function unsupportedText(tool: keyof typeof UNSUPPORTED, targets: ExportTarget[]): string[] {
  const { what, isIn } = UNSUPPORTED[tool];
  return targets.flatMap(({ label, differences }) =>
    differences
      .filter(({ after }) => isIn(JSON.stringify(after)))
      .map(({ path }) => `${label}: ${formatPath(path)} has ${what}, which ${tool} may change or refuse.`),
  );
}
