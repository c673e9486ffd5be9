import type { FieldPath } from '../../model/json';
import type { SourceNotes } from '../../model/source-notes';
import type { Entry } from '../format';

/** An entry whose values may be expressions, and whose format cannot say all that Kubernetes can. */
export interface NotedEntry extends Entry {
  /** Of the container at this path of the manifest. */
  notesOn(container: FieldPath): SourceNotes | undefined;
}

export function isNoted(entry: Entry): entry is NotedEntry {
  return 'notesOn' in entry;
}
