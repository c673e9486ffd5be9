import { gzipSync } from 'node:zlib';
import type { Page } from '@playwright/test';

export const MAX_SCRIPT_KB = 250;
/** A container on Triage, alone or in an incident. */
export const TRIAGE_ROW = ':is([aria-label="Failing containers"], [aria-label^="Incident:"]) li';

/** Opens the home screen, and resolves to the gzipped size of every script that it loaded to show its first row. */
export async function homeScriptKb(page: Page, url: string): Promise<number> {
  await page.goto(url);
  await page.locator(TRIAGE_ROW).first().waitFor();
  const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  let bytes = 0;
  for (const script of new Set(loaded.filter((address) => new URL(address).pathname.endsWith('.js')))) {
    bytes += gzipSync(await (await page.request.get(script)).body()).length;
  }
  return bytes / 1000;
}
