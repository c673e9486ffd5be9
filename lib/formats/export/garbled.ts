import { formatPath } from '../../model/json';
import type { Target } from './targets';

/** JSON leaves these as they are, and YAML forbids them or takes them for a line end. */
const UNSAFE = /[\u007f-\u009f\u2028\u2029\ufffe\uffff]/;

/** For a tool that reads its own JSON as YAML, so that no quoting in the export can help. */
export function garbledBy(tool: string, targets: Target[]): string[] {
  return targets.flatMap(({ label, differences }) =>
    differences
      .filter(({ after }) => UNSAFE.test(JSON.stringify(after)))
      .map(({ path }) => `${label}: ${formatPath(path)} has a control character, which ${tool} may garble or refuse.`),
  );
}
