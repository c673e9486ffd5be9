import { defineConfig } from '@playwright/test';

const skipLab = process.env.PROBEDECK_SKIP_LAB;

const WITHOUT_LAB = '{audit,environments,hcl,health-checks,hostile-text,recording,script-size,sign-in,storage}.spec.ts';
const APART = [WITHOUT_LAB, 'editor.spec.ts', 'tune.spec.ts'];
// These watch only a namespace of their own, and mostly wait for its workloads.
const OWN_NAMESPACE = ['{batches,git,resources,saved-log}.spec.ts'];

// The tests of one lane run in turn, as they may share the lab's scenarios.
const WITH_LAB = [
  { name: 'scenarios', testIgnore: [...APART, ...OWN_NAMESPACE, 'outage.spec.ts'], workers: 1 },
  { name: 'apart', testMatch: APART, workers: 1 },
  { name: 'own-namespace', testMatch: OWN_NAMESPACE, workers: 1 },
  // It takes the lab offline. To run it alone, add --no-deps.
  { name: 'outage', testMatch: 'outage.spec.ts', dependencies: ['scenarios', 'apart', 'own-namespace'] },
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
