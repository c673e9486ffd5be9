import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { tempTree } from '@/scripts/temp-tree';
import { git } from '../../git/run-git';
import { shownDiff } from './shown-diff';

const objects = [1, 5].map((timeoutSeconds) => ({
  name: 'web',
  livenessProbe: { periodSeconds: 10, timeoutSeconds },
  env: [{ name: 'MODE', value: 'unlisted' }],
}));

function diffOf(before: string, ownsFiles: boolean) {
  const after = before.replace(/(timeoutSeconds"?: ?)1/, '$15');
  return shownDiff([{ path: 'values.yaml', before, after }], objects, { ownsFiles });
}

it('shows no context that the object does not tell, and to others no key either', () => {
  const text = 'web:\n  liveness:\n    periodSeconds: 10\n    timeoutSeconds: 1\npayroll:\n  mode: unlisted\n';
  const own = [
    '@@ line 1',
    ' web:',
    '   liveness:',
    '     periodSeconds: 10',
    '-    timeoutSeconds: 1',
    '+    timeoutSeconds: 5',
  ];
  expect(diffOf(text, false).files[0].lines).toEqual(own);
  expect(diffOf(text, true).files[0].lines).toEqual([...own, ' payroll:']);
  expect(diffOf(text, false).patch).not.toMatch(/payroll|unlisted/);
});

it.each([
  'web: { liveness: { timeoutSeconds: 1 }, mode: unlisted }\n',
  '{"timeoutSeconds":1,"env":[{"value":"unlisted"}]}',
  'timeoutSeconds: 1 # password: unlisted\n',
])('masks what shares a line with the edit, and then gives no patch: %s', (text) => {
  const { files, patch } = diffOf(text, true);
  expect(files[0].lines.at(-1)).toMatch(/timeoutSeconds"?: ?5/);
  expect(JSON.stringify(files)).not.toContain('unlisted');
  expect(patch).toBeNull();
});

it('gives a patch for a flow mapping that holds nothing else', () => {
  expect(diffOf('liveness: { periodSeconds: 10, timeoutSeconds: 1 }\n', false).patch).toContain('timeoutSeconds: 5');
});

it('gives a patch that Git applies, whichever lines are left out of it', async () => {
  const folder = tempTree();
  const line = fc.constantFrom('web:', 'periodSeconds: 10', 'periodSeconds: 10\r', 'other: 7', 'more: 8', '');
  const text = fc.tuple(fc.array(line, { minLength: 1, maxLength: 12 }), fc.constantFrom('', '\n'));
  const file = text.map(([lines, end]) => `${lines.join('\n')}x${end}`);
  const path = 'values é.yaml';
  await fc.assert(
    fc.asyncProperty(file, file, async (before, after) => {
      fc.pre(before !== after);
      writeFileSync(join(folder, path), before);
      const { patch } = shownDiff([{ path, before, after }], objects, { ownsFiles: false });
      await git(folder, ['apply', '--unidiff-zero'], { input: patch ?? '' });
      expect(readFileSync(join(folder, path), 'utf8')).toBe(after);
    }),
    { seed: 17, numRuns: 60 },
  );
});
