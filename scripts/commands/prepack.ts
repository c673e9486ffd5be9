// npm runs this before it makes the tarball.
import { buildIfStale } from '../build';
import { startPacking } from '../packing';
import { ROOT } from '../paths';
import { runScript } from '../run-script';

await runScript(async (signal) => {
  await buildIfStale(signal);
  startPacking(ROOT);
  return 0;
});
