import { skip } from './layout';

const BLANK = '"…"';
const COMMENT = /(?:#|\/\/)[^\n]*|\/\*[^]*?(?:\*\/|$)/y;
const HEREDOC = /<<-?([\p{L}\p{N}_-]+)\r?\n[^]*?(?:(?<=\n)[ \t]*\1[ \t]*(?=\r?\n|$)|$)/uy;
const ESCAPE = /\\.|\$\$\{|%%\{/y;

/** An expression without its comments, and with every string and heredoc emptied, since any may be a secret. */
export function blankStrings(written: string): string {
  /** What would close each string, and each brace inside one, that is open. */
  const open: string[] = [];
  let shown = '';
  for (let at = 0; at < written.length;) {
    const [character, inString] = [written.charAt(at), open.at(-1) === '"'];
    const isShown = open.length === 0;
    const past = inString
      ? skip(written, at, ESCAPE)
      : Math.max(skip(written, at, COMMENT), skip(written, at, HEREDOC));
    if (past > at) {
      if (isShown && character === '<') shown += BLANK;
      at = past;
      continue;
    }
    const opensBrace = character === '{' && (inString ? /[$%]/.test(written.charAt(at - 1)) : !isShown);
    if (character === open.at(-1)) open.pop();
    else if (character === '"') open.push('"');
    else if (opensBrace) open.push('}');
    if (isShown) shown += character === '"' ? BLANK : character;
    at++;
  }
  return shown;
}
