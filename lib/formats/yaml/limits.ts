export const MAX_NESTING = 100;
export const TOO_DEEP = `it is nested too deeply (more than ${MAX_NESTING} levels)`;

/** The position of every node is kept, which takes many times the memory of the text. */
const MAX_DOCUMENT_MIB = 32;
export const MAX_DOCUMENT_SIZE = MAX_DOCUMENT_MIB * 2 ** 20;
export const TOO_LARGE = `one YAML document is larger than ${MAX_DOCUMENT_MIB} MiB, so split it or dump it as JSON`;

/** Anchors are for a few shared blocks; a document that expands further is an accident or a bomb. */
const MAX_GROWTH = 100;
const MAX_EXPANDED_CHARACTERS = 10_000_000;
export const TOO_EXPANDED = `its aliases expand too far (to over ${MAX_GROWTH} times its size, or 10 million characters)`;

export function expansionAllowed(length: number): number {
  return Math.min(length * MAX_GROWTH, MAX_EXPANDED_CHARACTERS);
}
