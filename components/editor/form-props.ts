import type { ProbeDraft } from './probe-draft';

export interface ProbeFormProps {
  draft: ProbeDraft;
  /** By the field's path inside the probe. */
  problemOf(field: string): string | undefined;
  onChange(fields: Partial<ProbeDraft>): void;
}
