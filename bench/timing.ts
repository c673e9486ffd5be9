// Holds the timing model against the kills of a real kubelet: tsx bench/timing.ts [--seconds 220]
import { availableParallelism, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { installLab, Lab } from '../e2e/lab/lab';
import { messageOf } from '../lib/model/errors';
import { GRID } from './timing-grid';
import { observeKills, type Observations } from './timing-kills';
import { markdownReport, modelAgreement } from './timing-report';

const LAB_PORT = 20443;
const REQUIRED_AGREEMENT = 0.95;

function secondsToRun(): number {
  const seconds = Number(parseArgs({ options: { seconds: { type: 'string', default: '220' } } }).values.seconds);
  if (!Number.isInteger(seconds) || seconds <= 0) throw new Error('--seconds takes a whole number above zero.');
  return seconds;
}

async function observeInOwnLab(seconds: number): Promise<Observations> {
  const interruption = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => interruption.abort());
  const { signal } = interruption;
  const lab = new Lab(LAB_PORT);
  try {
    await installLab({ signal });
    await lab.up({ backoff: '10s', signal });
    console.error(`Watching ${GRID.length} cells for ${seconds} s.`);
    return await observeKills(lab, seconds, signal);
  } finally {
    await lab.down();
  }
}

try {
  const seconds = secondsToRun();
  const observed = await observeInOwnLab(seconds);
  const machine = `${availableParallelism()} cores, at a load average of ${loadavg()[0]?.toFixed(1)}`;
  console.log(`${observed.kills.length} kills in ${seconds} s on ${machine}.\n\n${markdownReport(observed)}`);
  if (!(modelAgreement(observed) >= REQUIRED_AGREEMENT)) {
    throw new Error(`The model agrees with fewer than ${REQUIRED_AGREEMENT * 100}% of the kills.`);
  }
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
