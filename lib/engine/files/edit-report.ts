import type { Skipped } from './audit-fixes';
import type { EditedFile, PendingEdits } from './pending-edits';

// What `fix` and `set` take and give.

export interface EditOptions {
  paths: string[];
  namespaces: string[];
  exclude?: string[];
  values?: string[];
  write: boolean;
  /** Make an edit that changes more than was asked, where no narrower one is found. */
  allowSideEffects?: boolean;
}

export interface EditReport {
  fixed: EditedFile[];
  /** What still lacks a fix that was asked for. */
  skipped: Skipped[];
  /** What could not be read or edited. */
  problems: string[];
  patches: PendingEdits['patches'];
  /** What was left out on purpose. */
  notes: string[];
}
