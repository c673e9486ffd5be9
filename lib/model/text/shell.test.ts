import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { shellQuote } from './shell';

describe('shellQuote', () => {
  it('leaves a plain word as it is', () => {
    expect(shellQuote('--context=me@prod/eu-1')).toBe('--context=me@prod/eu-1');
  });

  it.skipIf(process.platform === 'win32')('gives words that a real shell reads back unchanged', () => {
    // No redirection, and no letters that spell a command, in case the quoting is ever wrong.
    const unit = fc.constantFrom(...'qé \t\n\'"\\$`*?~#!;&|(){}[]=%');
    const words = ['', ...fc.sample(fc.string({ unit }), { seed: 1, numRuns: 300 })];
    const printed = execFileSync('sh', ['-c', `printf '%s\\0' ${words.map(shellQuote).join(' ')}`], {
      encoding: 'utf8',
    });
    expect(printed.split('\0').slice(0, -1)).toEqual(words);
  });
});
