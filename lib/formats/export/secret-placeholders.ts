import type { ExportFile } from '../../model/api/export';
import { isJsonObject } from '../../model/collections/json';
import { maskProbes } from '../../model/masking/masking';

// A secret is never exported. Its place is taken by a reference to something that is not defined, which every tool
// refuses: a placeholder would be applied as if it were the value.

export const SECRET_PLACEHOLDER = 'FILL_IN_SECRET';

/** Also what only looks like a placeholder, since that must not be applied either. */
const MASKED = /\[masked\b(?::[a-z]+-\d+)?\]?/g;

/** A copy with the secrets masked in every probe, at whatever depth. */
export function masked<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (_key, inner: unknown) =>
    isJsonObject(inner) ? maskProbes({ liveness: inner }).liveness : inner,
  ) as Value;
}

export function hasMaskedSecret(text: string): boolean {
  return text.search(MASKED) >= 0;
}

/** A hint for what replaces a placeholder: "-p<secret>". */
export function outlineOf(text: string): string {
  return text.replace(MASKED, '<secret>');
}

/** In printed HCL, each masked value becomes a variable that is not declared. */
export function withHclPlaceholders(code: string): string {
  // A dollar just before the reference would escape it.
  const guarded = code.replace(new RegExp(`\\$(?=${MASKED.source})`, 'g'), '\\u0024');
  return guarded.replace(MASKED, () => `\${var.${SECRET_PLACEHOLDER}}`);
}

export function placeholderWarnings(files: readonly ExportFile[]): string[] {
  return files
    .filter(({ text }) => text.includes(SECRET_PLACEHOLDER))
    .map(
      ({ name }) =>
        `${name} lacks a secret, because secrets are never exported. Replace each ${SECRET_PLACEHOLDER} with the real value. The file is invalid until you do.`,
    );
}
