import { AsyncLocalStorage } from 'node:async_hooks';
import type { TestContext } from 'vitest';

/** The test that the calling code belongs to. `test-setup.ts` enters it. */
export const runningTest = new AsyncLocalStorage<TestContext>();

/**
 * Cleans up after the calling test. Vitest's function of this name knows one current test, so among concurrent tests
 * it cleans up after the wrong one, or throws.
 */
export const onTestFinished: TestContext['onTestFinished'] = (cleanUp, timeout) => {
  const test = runningTest.getStore();
  if (!test) throw new Error('onTestFinished was called outside a test.');
  test.onTestFinished(cleanUp, timeout);
};
