export const DEEPEST_NESTING = 100;
export const TOO_DEEP = `it is nested too deeply (more than ${DEEPEST_NESTING} levels)`;

/** The position of every node is kept, which takes many times the memory of the text. */
const LARGEST_DOCUMENT_MIB = 32;
export const LARGEST_DOCUMENT = LARGEST_DOCUMENT_MIB * 2 ** 20;
export const TOO_LARGE = `one YAML document is larger than ${LARGEST_DOCUMENT_MIB} MiB, so split it or dump it as JSON`;

/** Anchors are for a few shared blocks; a document that expands further is an accident or a bomb. */
const MOST_GROWTH = 100;
const MOST_EXPANDED_CHARACTERS = 10_000_000;
export const TOO_EXPANDED = `its aliases expand too far (to over ${MOST_GROWTH} times its size, or 10 million characters)`;

export function expansionAllowed(length: number): number {
  return Math.min(length * MOST_GROWTH, MOST_EXPANDED_CHARACTERS);
}
