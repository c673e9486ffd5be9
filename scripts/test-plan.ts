import { join } from 'node:path';
import { ROOT } from './paths';
import type { Environment } from './run-attached';

export interface Step {
  name: string;
  command: [program: string, ...args: string[]];
  env?: Environment;
  lowPriority?: boolean;
}

/** What is available on this machine. */
export interface Prerequisites {
  browser: string | undefined;
  whyNoLab: string | null;
}

export interface TestPlan {
  /** One after another. The steps of a stage run side by side. */
  stages: Step[][];
  env: Environment;
  /** One line for each group of tests that will not run, with what to install. */
  skips: string[];
}

const NO_BROWSER = 'No browser was found; install Chromium, or set CHROMIUM_PATH.';

// The build comes first also for the route types that it writes. The linters fill the cores that the others leave idle.
const CHECKS: Step[][] = [
  [
    { name: 'Build', command: ['tsx', 'scripts/commands/build.ts'] },
    { name: 'Prettier', command: ['prettier', '--check', '.'], lowPriority: true },
  ],
  [
    { name: 'ESLint', command: ['eslint', '.', '--max-warnings', '0'], lowPriority: true },
    { name: 'TypeScript', command: ['tsc'], lowPriority: true },
    { name: 'knip', command: ['knip'], lowPriority: true },
    {
      name: 'dependency-cruiser',
      command: ['depcruise', 'app', 'cli', 'components', 'lib', 'server'],
      lowPriority: true,
    },
    { name: 'Unit tests', command: ['vitest', 'run', '--project', 'unit*'] },
  ],
];
// Its time limits are seconds, which a machine that is busy with other tests would overrun.
const FAULT_STEP: Step = { name: 'Fault tests', command: ['vitest', 'run', '--project', 'lab', 'faults.test'] };
// It installs, builds and then loads the server, which takes every core.
const PACKAGE_STEP: Step = {
  name: 'Package tests',
  command: ['vitest', 'run', '--project', 'lab', 'api/package.test'],
};
// These mostly wait for a kubelet, each on a lab of its own.
const LAB_STEPS = [1, 2].map((shard): Step => ({
  name: `Lab tests ${shard}`,
  command: ['vitest', 'run', '--project', 'lab', '--exclude', '**/{faults,package}.test.ts', `--shard=${shard}/2`],
  env: { PROBEDECK_TEST_LAB_PORT: String(18442 + shard) },
}));
const BROWSER_STEP: Step = { name: 'Playwright', command: ['playwright', 'test'] };

/** Decides what `npm test` runs. In CI nothing may be skipped, so a missing prerequisite throws. */
export function planTests({ browser, whyNoLab }: Prerequisites, { ci }: { ci: boolean }): TestPlan {
  const skips: string[] = [];
  if (whyNoLab) skips.push(`Lab tests: ${whyNoLab}`);
  if (!browser) skips.push(`Browser tests: ${NO_BROWSER}`);
  if (ci && skips.length > 0) throw new Error(['CI is set, so no test may be skipped.', ...skips].join('\n'));

  return {
    stages: [
      ...CHECKS,
      whyNoLab ? [] : [PACKAGE_STEP],
      whyNoLab ? [] : [FAULT_STEP],
      [...(whyNoLab ? [] : LAB_STEPS), ...(browser ? [BROWSER_STEP] : [])],
    ],
    skips,
    env: {
      CHROMIUM_PATH: browser,
      PROBEDECK_SKIP_LAB: whyNoLab ?? undefined,
      // The tests patch workloads, so they must find neither the user's cluster nor one they run inside.
      KUBECONFIG: join(ROOT, 'test-results', 'no-such-kubeconfig'),
      KUBERNETES_SERVICE_HOST: undefined,
    },
  };
}
