import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compose } from './compose';
import { readPlainBlocks } from './plain-blocks';

const USUAL = `--- # Ours.
kind: Pod
metadata:
  name: "web" # Quoted.

  labels: {}
  empty:
spec:
  containers:
  - name: 'app'
    args:
      - --port=80 # Indented.
      - 010
      - |-
        one

          two
    env: []
    script: |
      # Text.
      run: it
    # Comment.
  -   image: example.com/app:1#2
      on: yes
`;

const whole = (text) => ({ start: 0, end: text.length });

describe('readPlainBlocks', () => {
  it.each(['\n', '\r\n'])('reads the usual manifest, with %j line ends, as the full parser does', (eol) => {
    const text = USUAL.replaceAll('\n', eol);
    expect(readPlainBlocks(text, whole(text))).toEqual(compose(text, whole(text)));
  });

  it('reads any slip of the pen as the full parser does, or not at all', () => {
    const typed = fc.constantFrom(
      '',
      '  ',
      ': ',
      '- ',
      ' #',
      '\n  ',
      '\r\n',
      '...',
      ...' \n\t\r-:#|>"\'\\&*!?[]{},a1é\u2003',
    );
    const slips = fc.array(fc.tuple(fc.nat(USUAL.length), fc.constantFrom(0, 0, 1, 2, 9, 999), typed), {
      maxLength: 3,
    });
    const property = fc.property(slips, (all) => {
      const text = all.reduce((now, [at, length, added]) => now.slice(0, at) + added + now.slice(at + length), USUAL);
      const nodes = readPlainBlocks(text, whole(text));
      if (nodes) expect(nodes, JSON.stringify(text)).toEqual(compose(text, whole(text)));
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
