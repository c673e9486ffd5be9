// `npm start [-- FLAG...]`: serves the user's cluster, or the practice cluster when they have none.
import { homedir } from 'node:os';
import { buildIfStale } from '../build';
import { runScript } from '../run-script';
import { serve, USER_CWD } from '../serve';
import { servePractice } from '../serve-practice';
import { asksForHelp, hasCluster, namesSource } from '../source-choice';

const flags = process.argv.slice(2);

await runScript(async (signal) => {
  await buildIfStale(signal);
  if (asksForHelp(flags) || namesSource(flags) || hasCluster({ env: process.env, home: homedir(), cwd: USER_CWD })) {
    return serve(flags, signal);
  }
  console.log('No kubeconfig was found, so Probedeck will show a practice cluster.');
  return servePractice(flags, signal);
});
