import { defineConfig } from 'vitest/config';

const skipLab = process.env.PROBEDECK_SKIP_LAB;

/** They mock a module, which would leak into any test that shared their worker. */
const MOCKING = [
  'cli/open-browser.test.ts',
  'lib/sources/cluster/watch/kind-watcher.test.ts',
  'scripts/serve-practice.test.ts',
];

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    env: { KUBECONFIG: '/nonexistent/kubeconfig', GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' },
    setupFiles: ['scripts/test-setup.ts'],
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{cli,components,lab,lib,scripts,server}/**/*.test.ts', 'e2e/{cli,exports}/**/*.test.ts'],
          exclude: MOCKING,
          testTimeout: 60_000,
          // Most of their time would go on loading the same modules again.
          isolate: false,
        },
      },
      { extends: true, test: { name: 'unit-isolated', include: MOCKING, testTimeout: 60_000 } },
      {
        extends: true,
        test: {
          name: 'lab',
          include: skipLab ? [] : ['e2e/api/**/*.test.ts'],
          globalSetup: skipLab ? [] : ['e2e/api/lab-setup.ts'],
          // They share one lab, and some of them take it offline.
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          // Longer than two waits for a container, whose errors say what it was doing.
          testTimeout: 330_000,
          hookTimeout: 180_000,
          expect: { poll: { timeout: 90_000, interval: 200 } },
        },
      },
    ],
  },
});
