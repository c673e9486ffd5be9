/** A Kubernetes name and a file name both have room for this much, with a suffix. */
const MAX_LENGTH = 100;

/** Makes names that are safe for a file and for a Kubernetes object, and never the same one twice. */
export function namer(): (...words: string[]) => string {
  const taken = new Set<string>();
  return (...words) => {
    const pieces = words
      .join('-')
      .slice(0, MAX_LENGTH)
      .toLowerCase()
      .match(/[a-z0-9]+/g);
    const stem = pieces?.join('-') ?? 'unnamed';
    let name = stem;
    for (let copy = 2; taken.has(name); copy++) name = `${stem}-${copy}`;
    taken.add(name);
    return name;
  };
}

/** Comment lines that no text can break out of. */
export function comment(lines: readonly string[], mark = '#'): string {
  return lines.map((line) => `${mark} ${oneLine(line)}\n`).join('');
}

export function oneLine(text: string): string {
  return text.replace(/[\p{C}\u2028\u2029]/gu, ' ').trimEnd();
}

/** Each byte of the text's UTF-8 as two hex digits after the prefix. */
export function escapeBytes(text: string, prefix: string): string {
  const bytes = [...new TextEncoder().encode(text)];
  return bytes.map((byte) => prefix + byte.toString(16).toUpperCase().padStart(2, '0')).join('');
}
