import { readFileSync, writeFileSync } from 'node:fs';
import { expect, openContainer, openEditor, test } from './fixtures';

// This needs no lab.

test('edits a gRPC probe in a .tf file, and a Waypoint timeout', async ({ page, launch }) => {
  const [orders, basket] = ['main.tf', 'waypoint.hcl'].map((name) => {
    const path = test.info().outputPath(name);
    const text = readFileSync(new URL(`../../fixtures/hcl/${name}`, import.meta.url), 'utf8');
    writeFileSync(path, text);
    return { path, text, read: () => readFileSync(path, 'utf8') };
  });
  await launch(['-f', orders.path, '-f', basket.path]);

  await openContainer(page, 'orders / app');
  let editor = await openEditor(page, 'Edit liveness probe');
  await editor.getByLabel('Period (s)', { exact: true }).fill('20');
  await expect(editor).toContainText('The value on line 34 is an expression');
  await expect(editor).toContainText('period_seconds = 20');
  await expect(editor.getByRole('button', { name: 'Apply' })).toBeDisabled();
  await editor.getByLabel('Period (s)', { exact: true }).fill('var.period');
  await editor.getByLabel('Service').fill('orders.v1');
  await editor.getByRole('button', { name: 'Apply' }).click();
  await expect(editor).toBeHidden();
  const grpc = 'grpc {\n              port = var.port\n              service = "orders.v1"\n            }';
  expect(orders.read()).toBe(orders.text.replace('grpc { port = var.port }', grpc));

  await openContainer(page, 'basket / basket');
  editor = await openEditor(page, 'Edit readiness probe');
  await expect(editor.getByLabel('Period (s)', { exact: true })).toBeDisabled();
  await editor.getByLabel('Timeout (s)').fill('8');
  await editor.getByRole('button', { name: 'Apply' }).click();
  await expect(page.getByRole('region', { name: 'Liveness probe' })).toContainText('timeout8 s');
  expect(basket.read()).toBe(basket.text.replace('3 #', '8 #'));
});
