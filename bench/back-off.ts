// Follows restart loops through the kubelet's longest back-off, and then treats them: npm run bench:back-off
import { strict as assert } from 'node:assert';
import { CASES, type Case } from '../e2e/support/cures';
import { Probedeck } from '../e2e/support/probedeck';
import { until } from '../e2e/support/until';
import type { Lab } from '../lab/lab';
import { isInProgress, type Change, type ChangeState } from '../lib/model/api/change';
import type { Container, LogTail } from '../lib/model/api/container';
import { runScript } from '../scripts/run-script';
import { markdownTable } from './markdown-table';
import { withLab } from './with-lab';

const LOOPS = CASES.filter(({ workload }) => ['checkout', 'catalog', 'orders'].includes(workload));
const USELESS_EDIT = { liveness: { periodSeconds: 2 } };
const POLLING = { withinMs: 20 * 60_000, everyMs: 2000 };

interface Rig {
  lab: Lab;
  /** Has seen the loops from their start. */
  early: Probedeck;
  signal: AbortSignal;
}

/** Asks the kubelet, not Probedeck. */
async function isInLongestBackOff(lab: Lab, { workload }: Case): Promise<boolean> {
  const message = 'jsonpath={..containerStatuses[0].state.waiting.message}';
  return (await lab.kubectl(['get', 'pods', '-n', 'shop', '-l', `app=${workload}`, '-o', message])).includes('5m0s');
}

async function checkVerdict(probedeck: Probedeck, { workload, cause, raise }: Case): Promise<void> {
  const { id, trouble, verdict, lastTermination } = await probedeck.container('shop', workload);
  const { body: log } = await probedeck.api<LogTail>(`containers/${id}/log`);
  const seen = {
    trouble,
    cause: verdict?.cause,
    recovered: verdict?.recovered,
    hasEvidence: Boolean(verdict?.evidence.length && lastTermination && log.text),
    hasFix: Boolean(verdict?.remedy),
  };
  const wanted = { trouble: 'restarting', cause, recovered: false, hasEvidence: true, hasFix: !raise };
  assert.deepEqual({ workload, ...seen }, { workload, ...wanted });
}

/** Resolves to the seconds that the wait lasted. A second server starts during it, as someone on call would start one. */
async function watchBackOff({ lab, early, signal }: Rig, loop: Case): Promise<number> {
  await until(`the longest back-off of ${loop.workload}`, { ...POLLING, signal }, () => isInLongestBackOff(lab, loop));
  const { restarts, lastTermination } = await early.container('shop', loop.workload);
  const late = new Probedeck();
  try {
    await late.launch(['--kubeconfig', lab.kubeconfig()]);
    await late.container('shop', loop.workload, { until: ({ verdict }) => verdict && !verdict.provisional });
    let restartedAt = 0;
    // Through the next life too, in which it may look healthy for a while.
    await until(`the next restart of ${loop.workload}`, { ...POLLING, signal }, async () => {
      await Promise.all([early, late].map((probedeck) => checkVerdict(probedeck, loop)));
      if ((await early.container('shop', loop.workload)).restarts === restarts) return false;
      restartedAt ||= Date.now();
      return isInLongestBackOff(lab, loop);
    });
    return Math.round((restartedAt - Date.parse(lastTermination?.at ?? '')) / 1000);
  } finally {
    await late.stop();
  }
}

async function outcomeOf({ early, signal }: Rig, request: object): Promise<ChangeState> {
  let { body: change } = await early.api<Change>('changes', { ...request, confirm: true });
  assert(change.id, JSON.stringify(change));
  await until(`the outcome of "${change.summary}"`, { ...POLLING, signal }, async () => {
    change = (await early.api<Change>(`changes/${change.id}`)).body;
    return !isInProgress(change);
  });
  return change.state;
}

async function follow(rig: Rig, loop: Case): Promise<string[]> {
  const seconds = await watchBackOff(rig, loop);
  console.warn(`${loop.workload}: the verdict held for ${seconds} s.`);
  const { id } = await rig.early.container('shop', loop.workload);
  const useless = await outcomeOf(rig, { containerId: id, probes: USELESS_EDIT });
  assert.equal(useless, 'not-cured', `The useless change of ${loop.workload} ended as ${useless}.`);
  if (loop.raise) return [loop.workload, loop.cause, `${seconds} s`, useless, 'none offered'];

  const hasFix = ({ verdict }: Container): unknown => verdict?.remedy;
  const { verdict } = await rig.early.container('shop', loop.workload, { until: hasFix });
  const fixed = await outcomeOf(rig, { containerId: id, probes: verdict?.remedy?.probes });
  assert.equal(fixed, 'cured', `The fix of ${loop.workload} ended as ${fixed}.`);
  return [loop.workload, loop.cause, `${seconds} s`, useless, fixed];
}

async function followAll(lab: Lab, signal: AbortSignal): Promise<PromiseSettledResult<string[]>[]> {
  const early = new Probedeck();
  try {
    await early.launch(['--kubeconfig', lab.kubeconfig()]);
    await lab.applyScenarios(LOOPS.map(({ workload }) => workload));
    return await Promise.allSettled(LOOPS.map((loop) => follow({ lab, early, signal }, loop)));
  } finally {
    await early.stop();
  }
}

await runScript(async (signal) => {
  const results = await withLab(signal, (lab) => followAll(lab, signal), { backoff: '5m' });
  signal.throwIfAborted();
  const rows = results.flatMap((result) => (result.status === 'fulfilled' ? [result.value] : []));
  console.log(markdownTable(['Workload', 'Verdict', 'Wait', 'Useless change', 'Offered fix'], rows));
  for (const result of results) if (result.status === 'rejected') console.error((result.reason as Error).message);
  return rows.length === LOOPS.length ? 0 : 1;
});
