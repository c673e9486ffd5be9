// How often triage is right: npm run bench:triage [-- --data DIR] [SET…]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { MORE_SERVERS, readServerCases, REAL_SERVERS } from '../e2e/accuracy/real-servers';
import type { Lab } from '../lab/lab';
import { Probedeck } from '../e2e/support/probedeck';
import { runScript } from '../scripts/run-script';
import { judgeReports, judgeSnapshots } from './triage/dumps';
import { judgeScenarios, judgeServers } from './triage/live';
import { caseTable, scoreTable, type Result, type Sets } from './triage/report';
import { withLab } from './with-lab';

const { values, positionals } = parseArgs({
  options: { data: { type: 'string', default: '../shared/data' } },
  allowPositionals: true,
});

type Run = (signal: AbortSignal) => Promise<Result[]>;

function onLab(work: (lab: Lab, probedeck: Probedeck) => Promise<Result[]>): Run {
  return (signal) =>
    withLab(signal, async (lab) => {
      const probedeck = await Probedeck.start(['--kubeconfig', lab.kubeconfig()]);
      return work(lab, probedeck).finally(() => probedeck.stop());
    });
}

function servers(folder: string): Run {
  return onLab(async (lab, probedeck) => judgeServers(lab, probedeck, await readServerCases(folder)));
}

/** These sets may not be copied into the project. */
function outside(name: string, work: (path: string) => Promise<Result[]>): Run {
  const path = join(values.data, name);
  return async () => {
    if (existsSync(path)) return work(path);
    console.warn(`Skipped: there is no ${path}.`);
    return [];
  };
}

const SETS: Record<string, Run> = {
  reports: outside('reports', judgeReports),
  opsbench: outside('opsbench.tar.gz', judgeSnapshots),
  scenarios: onLab(judgeScenarios),
  'real-servers': servers(REAL_SERVERS),
  'more-servers': servers(MORE_SERVERS),
};

await runScript(async (signal) => {
  const sets: Sets = [];
  for (const name of positionals.length > 0 ? positionals : Object.keys(SETS)) {
    // Any other name is a folder of cases like those of real-servers.
    const results = await (SETS[name] ?? servers(name))(signal);
    console.log(`\n## ${name}\n\n${caseTable(results)}`);
    sets.push([name, results]);
  }
  console.log(`\n## Scores\n\n${scoreTable(sets)}`);
  return 0;
});
