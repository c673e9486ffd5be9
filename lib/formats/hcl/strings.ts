const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', '\\': '\\' };
const LAST_CODE_POINT = 0x10ffff;

/** The text between the quotes of a string that has no interpolation. */
export function unquote(quoted: string): string {
  return quoted.slice(1, -1).replace(/\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{8}|.)|\$\$\{|%%\{/g, (escape) => {
    if (!escape.startsWith('\\')) return escape.slice(1);
    if (escape.length === 2) return ESCAPES[escape.charAt(1)] ?? escape;
    const code = Number.parseInt(escape.slice(2), 16);
    return code > LAST_CODE_POINT ? escape : String.fromCodePoint(code);
  });
}

/** The text of a heredoc that has no interpolation. `<<-` takes away the indentation that its lines share. */
export function heredocText(written: string): string {
  const lines = written.split(/\r?\n/).slice(1, -1);
  const filled = lines.filter((line) => line.trim() !== '');
  const shared = filled.reduce((least, line) => Math.min(least, line.search(/\S/)), Infinity);
  const flush = (line: string): string => (written.startsWith('<<-') && line.trim() ? line.slice(shared) : line);
  return lines.map((line) => `${flush(line)}\n`.replace(/\$\$\{|%%\{/g, (escape) => escape.slice(1))).join('');
}
