import type { Draft } from './draft';

export interface FormProps {
  draft: Draft;
  /** By the field's path inside the probe. */
  problemOf(field: string): string | undefined;
  onChange(fields: Partial<Draft>): void;
}
