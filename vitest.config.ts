import { defineConfig } from 'vitest/config';

const skipLab = process.env.PROBEDECK_SKIP_LAB;

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    env: { KUBECONFIG: '/nonexistent/kubeconfig' },
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{cli,components,lib,scripts}/**/*.test.ts', 'e2e/{lab,cli}/**/*.test.ts'],
          testTimeout: 60_000,
          // Most of their time would go on loading the same modules again.
          isolate: false,
        },
      },
      {
        extends: true,
        test: {
          name: 'lab',
          include: skipLab ? [] : ['e2e/api/**/*.test.ts'],
          globalSetup: skipLab ? [] : ['e2e/api/lab-setup.ts'],
          // They share one lab, and some of them take it offline.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 180_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 90_000, interval: 200 } },
        },
      },
    ],
  },
});
