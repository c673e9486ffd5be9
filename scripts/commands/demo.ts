// `npm run demo [-- FLAG...]`: serves the practice cluster, whether or not the user has one of their own.
import { buildIfStale } from '../build';
import { runScript } from '../run-script';
import { serve } from '../serve';
import { servePractice } from '../serve-practice';
import { asksForHelp, namesSource } from '../source-choice';

const flags = process.argv.slice(2);

await runScript(async (signal) => {
  // Otherwise a real cluster could be shown under the label "Practice cluster".
  if (namesSource(flags)) throw new Error('The demo uses its own cluster. To choose a source, use npm start.');
  await buildIfStale(signal);
  return asksForHelp(flags) ? serve(flags, signal) : servePractice(flags, signal);
});
