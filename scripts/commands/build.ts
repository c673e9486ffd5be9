// `npm run build`
import { build } from '../build';
import { runScript } from '../run-script';

await runScript(async (signal) => {
  await build(signal);
  return 0;
});
