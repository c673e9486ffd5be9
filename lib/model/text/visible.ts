/** All that moves a cursor, reorders text or hides in it. Joiners stay, since emoji and many scripts need them. */
const UNSEEN = /(?![\t\n\u200c]|\u200d)[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;
/** More marks than any script puts on one letter are drawn over the lines around them. */
const PILED_MARKS = /(\p{M}{6})\p{M}+/gu;

/** Text from a cluster, for a person to read. Whatever could deceive is shown as a replacement character. */
export function visible(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(UNSEEN, '\ufffd').replace(PILED_MARKS, '$1\ufffd');
}

/** Colours and cursor moves, titles and links, and the short ones. Node's own pattern for these takes quadratic time. */
const TERMINAL_ESCAPE = /(?:\x1b\[|\x9b)[0-?]{0,64}[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|\x1b[()]?[0-Zc]/g;

export function stripTerminalEscapes(text: string): string {
  return text.replace(TERMINAL_ESCAPE, '');
}
