import { writeFileSync } from 'node:fs';
import { HOSTILE } from '../../fixtures/hostile-text';
import { hostileDump, UNPRINTABLE } from '../support/hostile-dump';
import { expect, goTo, test, troubleRow } from './fixtures';

// This needs no lab. Markup that ran would throw, and any error in the page fails the test.

test('hostile names and events stay text, and no screen grows wider for them', async ({ page, launch }) => {
  const file = test.info().outputPath('dump.json');
  writeFileSync(file, hostileDump());
  await launch(['-f', file]);
  const main = page.getByRole('main');
  const expectIntact = async () => {
    await expect(main).toContainText(`hostile${HOSTILE.markup}`);
    await expect(main.locator('img, script')).toHaveCount(0);
    const overflow = (each) => Math.max(each.scrollWidth, document.documentElement.scrollWidth) - window.innerWidth;
    expect(await main.evaluate(overflow)).toBeLessThanOrEqual(0);
    expect((await main.textContent())!.length).toBeLessThan(200_000);
  };

  await expectIntact();
  await expect(troubleRow(page, 'plain / app')).toBeInViewport();
  await goTo(page, 'Audit');
  await expectIntact();
  await goTo(page, 'Containers');
  await expectIntact();
  await main.getByRole('link', { name: /^hostile/ }).click();
  const events = page.getByRole('group', { name: 'Event list' });
  await expect(events).toContainText(`Liveness probe failed: ${HOSTILE.markup}`);
  expect(await events.textContent()).not.toMatch(UNPRINTABLE);
  expect(await events.evaluate((table) => table.scrollWidth / table.clientWidth)).toBeLessThan(1.25);
  await expectIntact();
});
