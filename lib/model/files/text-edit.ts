/** What an edit replaced in one file, and enough of its surroundings to find the place after other writes. */
export interface TextEdit {
  /** With every link followed. */
  path: string;
  /** How the file's first line ended. */
  newline: string;
  /** Of each piece of the edited object, as the edit left it. Its text may hold env values, and is not kept. */
  checksums: number[];
  /** In order. The `count` pieces from `at` took the place of `replaced`. */
  hunks: { at: number; count: number; replaced: string }[];
}
