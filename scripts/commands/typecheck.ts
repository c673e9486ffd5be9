// `npm run typecheck`. A script, because no shell syntax turns Next's telemetry off on every platform.
import { runAttached } from '../run-attached';
import { runScript } from '../run-script';

await runScript(
  async (signal) => (await runAttached('next', ['typegen'], { signal })) || runAttached('tsc', [], { signal }),
);
