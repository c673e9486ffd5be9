import type { Format } from './format';
import { terraform } from './terraform/terraform';
import { yamlFormat } from './yaml/yaml-format';

const FORMATS: readonly Format[] = [yamlFormat, terraform];

/** For standard input, and for a file that was asked for by a name that tells nothing. */
export const DEFAULT_FORMAT: Format = yamlFormat;

export function formatFor(fileName: string): Format | undefined {
  return FORMATS.find((format) => format.matches(fileName));
}
