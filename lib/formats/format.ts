import type { FieldPath, JsonObject } from '../model/collections/json';
import type { DumpedLog } from './dump/log-sections';
import type { Body } from './hcl/tree';

/** Puts `text` in place of the characters from `start` up to `end`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** The splices must not overlap. Insertions at one place keep their order. */
export function applySplices(text: string, splices: readonly Splice[]): string {
  const ordered = splices.toSorted((a, b) => a.start - b.start || a.end - b.end);
  const pieces = ordered.map((splice, index) => splice.text + text.slice(splice.end, ordered[index + 1]?.start));
  return text.slice(0, ordered[0]?.start) + pieces.join('');
}

/** One object of a file. */
export interface Entry {
  /** In the shape that Kubernetes has for it, whatever the file's own. */
  manifest: JsonObject;
  /** The template that Helm says it was rendered from. */
  template?: string;
  /** Of the field, or else of its nearest parent that is written. */
  lineOf(path: FieldPath): number;
  /** Whether the field is a string that is written on the lines below its key, as `|` starts one in YAML. */
  isBlockText?(path: FieldPath): boolean;
  /**
   * The smallest edit that turns the file's text into one that reads as `after` here, and the same everywhere else.
   * Throws a "locked" ProbedeckError, with the reason, where there is no such edit.
   */
  edit(after: JsonObject): Splice[];
}

export interface FileProblem {
  line: number | null;
  /** A clause that never quotes the file: "it is nested too deeply". */
  reason: string;
}

export interface Reading {
  entries: Entry[];
  problems: FileProblem[];
  /** A Terraform file whole, for what can be read only together with the rest of its folder. */
  terraform?: Body;
  /** The logs between the objects of a dump, by their `logTitle`. */
  logs?: Map<string, DumpedLog>;
}

/** A file format. It reads and edits text, and never touches the disk. */
export interface Format {
  /** Whether a file of this name is one of its own. */
  matches(fileName: string): boolean;
  /** Never rejects: whatever is wrong with the text is returned as problems. */
  read(text: string): Promise<Reading>;
}
