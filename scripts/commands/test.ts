// `npm test`: installs what the tests need, then runs every check, stopping at the first that fails.
import { installLab, whyLabCannotRun } from '../../lab/lab';
import { provideBrowser } from '../browser';
import { runAttached } from '../run-attached';
import { runScript } from '../run-script';
import { planTests, type Step, type TestPlan } from '../test-plan';

/** Resolves to why there is no lab, or to null once there is one. */
async function provideLab(signal: AbortSignal): Promise<string | null> {
  const reason = process.env.PROBEDECK_SKIP_LAB || (await whyLabCannotRun());
  if (reason) return reason;
  return installLab({ signal }).then(
    () => null,
    (error: Error) => error.message,
  );
}

function announceSkips(skips: string[]): void {
  if (skips.length === 0) return;
  const rule = '!'.repeat(80);
  console.warn(['', rule, 'SOME TESTS ARE SKIPPED', ...skips, rule].join('\n'));
}

async function runStages({ stages, env }: TestPlan, signal: AbortSignal): Promise<boolean> {
  const summary: string[] = [];
  const runStep = async ({ name, command, env: own, lowPriority }: Step): Promise<boolean> => {
    console.log(`\n==> ${command.join(' ')}`);
    const [program, ...args] = command;
    const startedAt = performance.now();
    const passed = (await runAttached(program, args, { signal, env: { ...env, ...own }, lowPriority })) === 0;
    const seconds = ((performance.now() - startedAt) / 1000).toFixed(1);
    const line = `${passed ? 'passed' : 'FAILED'}  ${name.padEnd(20)}${seconds.padStart(6)} s`;
    console.log(line);
    summary.push(line);
    return passed;
  };
  let passed = true;
  for (const stage of stages) passed &&= (await Promise.all(stage.map(runStep))).every(Boolean);
  console.log(['', '==> Summary', ...summary].join('\n'));
  return passed;
}

await runScript(async (signal) => {
  const prerequisites = { browser: await provideBrowser(signal), whyNoLab: await provideLab(signal) };
  signal.throwIfAborted();
  const plan = planTests(prerequisites, { ci: Boolean(process.env.CI) });
  announceSkips(plan.skips);
  const passed = await runStages(plan, signal);
  announceSkips(plan.skips);
  return passed ? 0 : 1;
});
