import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from '@playwright/test';
import { runAttached, type Environment } from './run-attached';

/** The headless shell comes first: it draws no window of its own, and so takes far less CPU. */
const BROWSER_NAMES = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome'];
/** Short, because on a closed network the download hangs rather than fails. */
const DOWNLOAD_TIMEOUT_MS = 90_000;

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** The browser that CHROMIUM_PATH names, else the first on PATH, else Playwright's own. */
export function findBrowser(env: Environment, playwrightsOwn: string): string | undefined {
  if (env.CHROMIUM_PATH) {
    if (isProgram(env.CHROMIUM_PATH)) return env.CHROMIUM_PATH;
    throw new Error(`CHROMIUM_PATH is ${env.CHROMIUM_PATH}, which is not a program; correct it or unset it.`);
  }
  const folders = env.PATH?.split(delimiter).filter(Boolean) ?? [];
  const onPath = BROWSER_NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return [...onPath, playwrightsOwn].find(isProgram);
}

/** Finds a browser, installing one if there is none. Resolves to undefined when none can be installed. */
export async function provideBrowser(signal: AbortSignal): Promise<string | undefined> {
  const find = (): string | undefined => findBrowser(process.env, chromium.executablePath());

  if (!find()) {
    console.log("No browser was found; fetching Playwright's Chromium.");
    await runAttached('playwright', ['install', 'chromium', '--no-shell'], { signal, timeout: DOWNLOAD_TIMEOUT_MS });
  }
  if (!find() && process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    console.log("Installing Debian's chromium package.");
    const options = { signal, env: { DEBIAN_FRONTEND: 'noninteractive' } };
    await runAttached('apt-get', ['update', '-q'], options);
    await runAttached('apt-get', ['install', '-y', '-q', '--no-install-recommends', 'chromium'], options);
  }
  return find();
}
