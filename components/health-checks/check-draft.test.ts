import { expect, it } from 'vitest';
import { rebaseCheckEdit } from './check-draft';

it.each([
  ['mine', '3'],
  ['theirs', '7'],
])('asks only about the setting of a health check that both changed, and takes %s', (answer, timeoutSec) => {
  const asked = [];
  const draft = rebaseCheckEdit(
    { settings: { timeoutSec: 5, checkIntervalSec: 10 } },
    { timeoutSec: 3, checkIntervalSec: null },
    { settings: { timeoutSec: 7, checkIntervalSec: 10, port: 81 } },
    (question) => (asked.push(question), answer),
  );
  expect(draft).toEqual({ timeoutSec, checkIntervalSec: '' });
  expect(asked).toEqual([{ subject: 'Timeout', base: '5', mine: '3', theirs: '7' }]);
});
