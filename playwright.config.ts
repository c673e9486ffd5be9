import { defineConfig } from '@playwright/test';

const skipLab = process.env.PROBEDECK_SKIP_LAB;

const WITHOUT_LAB = '{audit,hcl,health-checks,hostile-text,recording,script-size,storage}.spec.ts';

export default defineConfig({
  testDir: 'e2e/browser',
  globalSetup: skipLab ? undefined : './e2e/browser/lab-setup.ts',
  workers: 2,
  projects: [
    // They share one lab, and one of them takes it offline.
    ...(skipLab ? [] : [{ name: 'lab', testIgnore: WITHOUT_LAB, workers: 1 }]),
    { name: 'files', testMatch: WITHOUT_LAB, workers: 1 },
  ],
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
