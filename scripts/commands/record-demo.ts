// `npm run demo:record`: saves the practice cluster, once its containers are in restart loops, as the recording that `--demo` opens.
import { writeFile } from 'node:fs/promises';
import { relative } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { Lab } from '../../lab/lab';
import { RECORDING, ROOT } from '../paths';
import { startPracticeCluster } from '../practice-cluster';
import { serializeRecording, showsEveryLoop, type Dump } from '../recording';
import { runScript } from '../run-script';

const KINDS = 'pods,deploy,rs,sts,controllerrevisions,services,events';
const POLL_MS = 2000;
const TIMEOUT_MS = 6 * 60_000;

async function dumpOnceLooping(lab: Lab, signal: AbortSignal): Promise<Dump> {
  const deadline = Date.now() + TIMEOUT_MS;
  while (Date.now() < deadline) {
    const dump = JSON.parse(await lab.kubectl(['get', KINDS, '-n', 'shop', '-o', 'json'])) as Dump;
    if (showsEveryLoop(dump)) return dump;
    await setTimeout(POLL_MS, undefined, { signal });
  }
  throw new Error('The workloads did not reach their restart loops in time, so nothing was recorded.');
}

await runScript(async (signal) => {
  const lab = await startPracticeCluster(signal);
  try {
    console.log('Waiting for the restart loops, which takes about a minute.');
    await writeFile(RECORDING, serializeRecording(await dumpOnceLooping(lab, signal), lab.dir));
  } finally {
    await lab.down();
  }
  console.log(`Saved ${relative(ROOT, RECORDING)}.`);
  return 0;
});
