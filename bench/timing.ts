// Holds the timing model against the kills of a real kubelet: npm run bench:timing [-- --seconds 220]
import { availableParallelism, loadavg } from 'node:os';
import { parseArgs } from 'node:util';
import { runScript } from '../scripts/run-script';
import { GRID } from './timing-grid';
import { observeKills } from './timing-kills';
import { markdownReport, modelAgreement } from './timing-report';
import { withLab } from './with-lab';

const REQUIRED_AGREEMENT = 0.95;

function secondsToRun(): number {
  const seconds = Number(parseArgs({ options: { seconds: { type: 'string', default: '220' } } }).values.seconds);
  if (!Number.isInteger(seconds) || seconds <= 0) throw new Error('--seconds takes a whole number above zero.');
  return seconds;
}

await runScript(async (signal) => {
  const seconds = secondsToRun();
  console.error(`Watching ${GRID.length} cells for ${seconds} s.`);
  const observed = await withLab(signal, (lab) => observeKills(lab, seconds, signal));
  const machine = `${availableParallelism()} cores, at a load average of ${loadavg()[0]?.toFixed(1)}`;
  console.log(`${observed.kills.length} kills in ${seconds} s on ${machine}.\n\n${markdownReport(observed)}`);
  if (modelAgreement(observed) >= REQUIRED_AGREEMENT) return 0;
  throw new Error(`The model agrees with fewer than ${REQUIRED_AGREEMENT * 100}% of the kills.`);
});
