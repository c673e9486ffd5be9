import { homeScriptKb, MAX_SCRIPT_KB } from '../support/script-size';
import { expect, test } from './fixtures';

test('the home screen stays within its budget of script', async ({ page, launch }) => {
  const { url } = await launch(['--demo']);
  const kb = await homeScriptKb(page, url);
  expect(kb).toBeGreaterThan(0);
  expect(kb).toBeLessThan(MAX_SCRIPT_KB);
});
