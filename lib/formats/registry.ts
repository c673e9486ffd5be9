import { dumpFormat } from './dump/dump-format';
import type { Format } from './format';
import { terraform } from './terraform/terraform';
import { waypoint } from './waypoint/waypoint';

const HCL_FORMATS: readonly Format[] = [terraform, waypoint];
const FORMATS: readonly Format[] = [dumpFormat, ...HCL_FORMATS];

/** For standard input, and for a file that was asked for by a name that tells nothing. */
export const DEFAULT_FORMAT: Format = dumpFormat;

export function formatFor(fileName: string): Format | undefined {
  return FORMATS.find((format) => format.matches(fileName));
}

export function isHcl(fileName: string): boolean {
  return HCL_FORMATS.some((format) => format.matches(fileName));
}
