/** etcd stores objects of up to 1.5 MB, and JSON may spell each byte with six. */
export const MAX_LINE_LENGTH = 16 * 2 ** 20;

/** Throws a SyntaxError for what is not JSON or has no end, and the error of a broken connection for a cut line. */
export async function readJsonLines<Line>(text: AsyncIterable<string>, onLine: (line: Line) => void): Promise<void> {
  let partial = '';
  for await (const chunk of text) {
    const pieces = chunk.split('\n');
    const rest = pieces.pop();
    for (const piece of pieces) {
      const line = partial + piece;
      partial = '';
      if (line.trim()) onLine(JSON.parse(line) as Line);
    }
    partial += rest;
    if (partial.length > MAX_LINE_LENGTH) throw new SyntaxError('A line is too long.');
  }
  if (partial.trim()) throw Object.assign(new Error('The last line was cut short.'), { code: 'ECONNRESET' });
}
