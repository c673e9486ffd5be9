import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type createNext from 'next';
import type { RequestHandler } from './http-server';

const WEB = new URL('../web/', import.meta.url);
const load = createRequire(WEB);

export function loadBuildFile<Content>(name: string): Content {
  return load(`./.next/${name}`) as Content;
}

/** Next's standalone build as a request handler, for pages and their assets. */
export async function loadNext(port: number): Promise<RequestHandler> {
  const { config } = loadBuildFile<{ config: unknown }>('required-server-files.json');
  Object.assign(process.env, {
    NODE_ENV: 'production',
    NEXT_TELEMETRY_DISABLED: '1',
    // As the server.js that Next writes does: a standalone build has no next.config.js to read.
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(config),
  });
  // Next listens for upgrade requests on the server that it is given. On ours, they would not pass the guard.
  const httpServer = createServer();
  const app = (load('next') as typeof createNext)({ dir: fileURLToPath(WEB), port, httpServer, quiet: true });
  // Even when told to be quiet, it says how long its config took, on the output that scripts read the address from.
  const { log } = console;
  console.log = (): void => {};
  await app.prepare().finally(() => (console.log = log));
  return app.getRequestHandler();
}
