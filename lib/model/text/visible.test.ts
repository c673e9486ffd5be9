import { describe, expect, it } from 'vitest';
import { visible } from './visible';

describe('visible', () => {
  it.each(['a\tb\nc', 'می\u200cخواهم', '👩\u200d💻', 'Tiếng Việt'.normalize('NFD'), 'שלום 日本語'])(
    'keeps %j',
    (text) => {
      expect(visible(text)).toBe(text);
    },
  );

  it.each([
    ['\u001b[2Jok\rno\r\n', '\ufffd[2Jok\ufffdno\n'],
    ['a\u202eb\u200bc\u2028d\u{e0041}', 'a\ufffdb\ufffdc\ufffdd\ufffd'],
    ['\ud83d!', '\ufffd!'],
    [`e${'\u0301'.repeat(99)}`, `e${'\u0301'.repeat(6)}\ufffd`],
  ])('marks what hides in %j', (text, shown) => {
    expect(visible(text)).toBe(shown);
  });
});
