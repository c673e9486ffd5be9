// npm runs this after installing the packages. It is the only script that an install from a git URL runs.
import { buildIfStale } from '../build';
import { runScript } from '../run-script';

await runScript(async (signal) => {
  if (!process.env.PROBEDECK_SKIP_PREPARE) await buildIfStale(signal);
  return 0;
});
