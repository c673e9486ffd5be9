import { defineConfig } from '@playwright/test';

const skipLab = process.env.PROBEDECK_SKIP_LAB;

const WITHOUT_LAB = '{audit,environments,hcl,health-checks,hostile-text,recording,script-size,sign-in,storage}.spec.ts';
const APART = [WITHOUT_LAB, 'editor.spec.ts', 'tune.spec.ts'];

// Two lanes of about the same length. The tests of one lane run in turn, as they may share the lab's scenarios.
const WITH_LAB = [
  { name: 'scenarios', testIgnore: [...APART, 'git.spec.ts', 'outage.spec.ts'], workers: 1 },
  { name: 'apart', testMatch: APART, workers: 1 },
  // It mostly waits for its own workload.
  { name: 'git', testMatch: 'git.spec.ts' },
  // It takes the lab offline. To run it alone, add --no-deps.
  { name: 'outage', testMatch: 'outage.spec.ts', dependencies: ['scenarios', 'apart', 'git'] },
];

export default defineConfig({
  testDir: 'e2e/browser',
  globalSetup: skipLab ? undefined : './e2e/browser/lab-setup.ts',
  workers: skipLab ? 2 : 3,
  projects: skipLab ? [{ name: 'files', testMatch: WITHOUT_LAB }] : WITH_LAB,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  timeout: 360_000,
  expect: { timeout: 90_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 90_000,
    screenshot: 'only-on-failure',
    // Spinners that are drawn in software take much of a small machine.
    contextOptions: { reducedMotion: 'reduce' },
    launchOptions: {
      executablePath: process.env.CHROMIUM_PATH,
      args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
    },
  },
});
