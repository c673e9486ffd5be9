import { writeFileSync } from 'node:fs';
import { HOSTILE } from '../../fixtures/hostile-text';
import { crashing, DAY, httpStatus, looping, manifestsOf, TIMEOUT } from '../../fixtures/scenes';
import { expect, expectAccessible, test, troubleRow } from './fixtures';

// This needs no lab: it serves a dump with a log in it.

function dump(): string {
  const caller = (name) => ({
    name,
    app: { env: [{ name: 'DB_HOST', value: 'postgres' }] },
    pods: [{ ...looping(TIMEOUT, { since: 280 }), created: DAY, readyChanged: 260 }],
  });
  const postgres = {
    name: 'postgres',
    app: { env: [{ name: 'TUNING', value: 'never-shown' }] },
    previous: { env: [] },
    rolledOut: 305,
    pods: [crashing(300)],
  };
  const scenes = [caller('cart'), caller('billing'), postgres, { name: 'stray', pods: [looping(httpStatus(404))] }];
  const title = 'logs for container app of pod shop/postgres-0';
  return [
    JSON.stringify({ kind: 'List', items: scenes.flatMap(manifestsOf) }),
    `==== START ${title} ====`,
    `FATAL:  unrecognized configuration parameter ${HOSTILE.markup}`,
    `==== END ${title} ====\n`,
  ].join('\n');
}

test('an outage is one card, with its root first and its victims folded', async ({ page, context, launch }) => {
  const file = test.info().outputPath('dump.json');
  writeFileSync(file, dump());
  await launch(['-f', file]);

  const card = page.getByRole('region', { name: 'Incident: Deployment postgres' });
  await expect(card).toContainText('What changed: env variable TUNING added.');
  await expect(card.getByRole('list', { name: 'Root cause' }).getByRole('blockquote')).toContainText(HOSTILE.markup);
  await expect(card.getByRole('list', { name: 'Timeline' }).getByRole('listitem').first()).toContainText('rolled out');
  await expect(page.getByRole('link', { name: 'cart / app' })).toBeHidden();
  await expect(troubleRow(page, 'stray / app')).toBeVisible();

  await card.getByRole('button', { name: /^2 affected containers/ }).click();
  const victims = card.getByRole('list', { name: 'Affected containers' });
  await expect(victims).toContainText('Restarts are not helping');
  await expect(victims.getByRole('button')).toHaveCount(0);
  await expectAccessible(page);

  await victims.getByRole('link', { name: 'cart / app' }).click();
  await expect(
    page.getByRole('region', { name: 'Incident' }).getByRole('link', { name: 'Open postgres' }),
  ).toBeVisible();
  await context.grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button', { name: 'Copy incident summary' }).click();
  const summary = () => page.evaluate(() => navigator.clipboard.readText());
  await expect
    .poll(summary)
    .toContain('### Incident\n\n- Deployment postgres is restarting, and 2 workloads are failing with it.');
  expect(await summary()).not.toMatch(/never-shown|unrecognized/);
});
