import { defineConfig } from '@playwright/test';

const skipLab = process.env.PROBEDECK_SKIP_LAB;

export default defineConfig({
  testDir: 'e2e/browser',
  testMatch: skipLab ? '{recording,audit,hcl}.spec.ts' : '*.spec.ts',
  globalSetup: skipLab ? undefined : './e2e/browser/lab-setup.ts',
  // They share one lab, and one of them takes it offline.
  workers: 1,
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
