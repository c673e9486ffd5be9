const PLAIN_STRING = /"(?:[^"\\$\n]|\\.){1,4096}"/g;
/** Parentheses, a list, or a function that gives one of its arguments or of their items. */
const CHOICE =
  /^(?:(?:try|coalesce|coalescelist|concat|compact|flatten|one|(?<first>element))?\(|\[)(?<inside>[^]*)[)\]](?:\[\d+\])?$/;

/** The text between the separators that are outside all brackets, each piece with the separator that ends it. */
function split(text: string, separators: string): string[] {
  const pieces: string[] = [];
  let [depth, start] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    depth += Number('([{'.includes(character)) - Number(')]}'.includes(character));
    if (depth === 0 && separators.includes(character)) pieces.push(text.slice(start, (start = at + 1)));
  }
  return [...pieces, text.slice(start)];
}

/** What an expression chooses between, one level down. Null if it makes no choice. */
export function branchesOf(written: string): string[] | null {
  const text = written.trim().replace(PLAIN_STRING, (string) => string.replace(/[?:,()[\]{}]/g, '_'));
  const tidy = (pieces: string[]): string[] => pieces.map((piece) => piece.replace(/[:,]$/, '').trim());
  const pieces = split(text, '?:');
  if (pieces.some((piece) => piece.endsWith('?'))) return tidy(pieces.filter((piece) => !piece.endsWith('?')));
  const { first, inside } = CHOICE.exec(text)?.groups ?? {};
  if (inside === undefined || inside.trimStart().startsWith('for ')) return null;
  return tidy(split(inside, ',').slice(0, first ? 1 : undefined));
}
