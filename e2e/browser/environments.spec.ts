import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, goTo, openEditor, test } from './fixtures';

// This needs no lab.

const MAIN = readFileSync(new URL('../../fixtures/hcl/main.tf', import.meta.url), 'utf8');

test("shows each row's file, and writes that file after another is copied from it", async ({ page, launch }) => {
  const root = test.info().outputPath('deploy');
  const pathOf = (environment: string) => join(root, environment, 'main.tf');
  for (const environment of ['prod', 'staging']) {
    mkdirSync(join(root, environment), { recursive: true });
    writeFileSync(pathOf(environment), MAIN);
  }
  const probedeck = await launch(['-f', root]);
  const listed = async () => (await probedeck.api('containers')).body.containers;

  await goTo(page, 'Containers');
  await page.getByRole('row').filter({ hasText: 'prod/main.tf' }).getByRole('link').click();
  const editor = await openEditor(page, 'Edit liveness probe');
  await expect(editor).toContainText('in shop · prod/main.tf');
  cpSync(join(root, 'prod'), join(root, 'dev'), { recursive: true });
  await expect.poll(listed).toHaveLength(3);
  await editor.getByLabel('Timeout (s)').fill('8');
  await editor.getByRole('button', { name: 'Apply' }).click();
  await expect(editor).toBeHidden();
  const texts = ['dev', 'prod'].map((environment) => readFileSync(pathOf(environment), 'utf8'));
  expect(texts).toEqual([MAIN, MAIN.replace('1 # tight', '8 # tight')]);
});
