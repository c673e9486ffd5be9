import { describe, expect, it } from 'vitest';
import { readMaskedLog } from './masked-log';

async function shown(text) {
  const source = { logTail: async () => ({ text, note: null }) };
  return (await readMaskedLog(source, { pod: { ref: { name: 'web' }, secrets: [] } }, 'current')).text;
}

describe('readMaskedLog', () => {
  it('takes out terminal escapes, even one that would hide a secret from masking', async () => {
    const link = '\u001b]8;;http://a\u001b\\docs\u001b]8;;\u0007';
    expect(await shown(`\u001b[1;32mok\u001b(B\u009b2J ${link} token\u001b[0m=hunter22`)).toBe(
      'ok docs token=[masked]',
    );
  });

  it('keeps the end of a megabyte that begins like an escape and never ends', async () => {
    const text = await shown(`\u001b[${';#'.repeat(2 ** 19)}! last words`);
    expect(text).toHaveLength(64_000);
    expect(text.endsWith('! last words')).toBe(true);
  });
});
