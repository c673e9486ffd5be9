import { existsSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { planTests, type Prerequisites, type TestPlan } from './test-plan';

const COMPLETE: Prerequisites = { browser: '/bin/chromium', whyNoLab: null };
const NO_LAB: Prerequisites = { ...COMPLETE, whyNoLab: 'The lab needs Linux.' };
const NO_BROWSER: Prerequisites = { ...COMPLETE, browser: undefined };

function namesOf({ stages }: TestPlan): string[] {
  return stages.flat().map(({ name }) => name);
}

describe('planTests', () => {
  it('skips nothing on a machine that has everything, and builds before the tests that use the build', () => {
    const plan = planTests(COMPLETE, { ci: true });
    expect(plan.skips).toEqual([]);
    expect(namesOf(plan)[0]).toBe('Build');
    expect(namesOf(plan).slice(-6)).toEqual([
      'Unit tests',
      'Package tests',
      'Fault tests',
      'Lab tests 1',
      'Lab tests 2',
      'Playwright',
    ]);
    expect(plan.env).toMatchObject({ CHROMIUM_PATH: '/bin/chromium', PROBEDECK_SKIP_LAB: undefined });
  });

  it("hides the user's cluster from the tests", () => {
    const { env } = planTests(COMPLETE, { ci: false });
    expect(env.KUBECONFIG).toSatisfy((path: string) => path.length > 0 && !existsSync(path));
    expect(env).toHaveProperty('KUBERNETES_SERVICE_HOST', undefined);
  });

  it('tells the tests and the user why there is no lab', () => {
    const plan = planTests(NO_LAB, { ci: false });
    expect(plan.env.PROBEDECK_SKIP_LAB).toBe('The lab needs Linux.');
    expect(plan.skips).toEqual(['Lab tests: The lab needs Linux.']);
    expect(namesOf(plan)).toContain('Playwright');
  });

  it('leaves Playwright out when there is no browser, and says what to install', () => {
    const plan = planTests(NO_BROWSER, { ci: false });
    expect(namesOf(plan)).not.toContain('Playwright');
    expect(plan.skips).toEqual([expect.stringContaining('install Chromium')]);
  });

  it('fails in CI instead of skipping', () => {
    expect(() => planTests(NO_LAB, { ci: true })).toThrow('The lab needs Linux.');
    expect(() => planTests(NO_BROWSER, { ci: true })).toThrow('install Chromium');
  });
});
