import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { load, YAML11_SCHEMA } from 'js-yaml';
import { CONTROLS, textOf } from '../../../e2e/exports/changes';
import { yamlText } from './yaml-text';

describe('yamlText', () => {
  it('writes any text on one line, the same to YAML 1.1 and 1.2, and never as a comment that ytt would run', () => {
    fc.assert(
      fc.property(textOf(CONTROLS), (text) => {
        const value = { [`k${text}`]: [text] };
        const written = yamlText(value);
        expect([load(written, { schema: YAML11_SCHEMA }), load(written)]).toEqual([value, value]);
        expect(written).toMatch(/^(k[\w./-]*|".*"):\n {2}- ([A-Za-z/][\w./-]*|".*")\n$/);
        expect(written).not.toMatch(/[^\P{Cc}\n]|\uffff/u);
      }),
      { seed: 1, numRuns: 300 },
    );
  });
});
