import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { ReadableStream } from 'node:stream/web';
import { promisify } from 'node:util';
import { constants } from 'node:zlib';
import compression from 'compression';
import { contentSecurityPolicy, SECURITY_HEADERS } from '@/lib/http/security-headers';
import { HTTP_STATUS } from '@/lib/model/api/errors';
import { waitForTimeSlice } from '@/lib/sources/time-slices';
import { guard } from './guard/guard';
import type { RequestHandler } from './http-server';
import type { Router } from './route-files';
import type { Runtime } from './runtime';

const compress = promisify(
  compression({
    threshold: 4096,
    level: constants.Z_BEST_SPEED,
    brotli: { params: { [constants.BROTLI_PARAM_QUALITY]: 1 } },
  }),
) as RequestHandler;

/** Its body is read only if a route asks for it. Null for a method or target that no route can have. */
function toRequest(incoming: IncomingMessage): Request | null {
  const { url = '', method, headers } = incoming;
  // A body that is refused part of the way must leave the connection open for the response.
  const body = method === 'GET' || method === 'HEAD' ? null : incoming.iterator({ destroyOnReturn: false });
  try {
    const init = { method, headers, body, duplex: 'half' } as RequestInit;
    return url.startsWith('/') ? new Request(`http://localhost${url}`, init) : null;
  } catch {
    return null;
  }
}

async function send(response: Response, outgoing: ServerResponse): Promise<void> {
  for (const [name, value] of response.headers) outgoing.appendHeader(name, value);
  outgoing.statusCode = response.status;
  // The rest of a refused body is never read, so the connection can take no other request.
  if (response.status === HTTP_STATUS['too-large']) outgoing.shouldKeepAlive = false;
  if (response.headers.get('content-type') !== 'text/event-stream')
    return void outgoing.end(Buffer.from(await response.arrayBuffer()));
  if (outgoing.req.method === 'HEAD') {
    await response.body?.cancel();
    return void outgoing.end();
  }
  // It is no failure that a browser leaves.
  await pipeline(Readable.fromWeb(response.body as ReadableStream), outgoing).catch(() => {});
}

/** The one way of every request: compression and security headers, the guard, and then its route file or its page. */
export function dispatcher(runtime: Runtime, routes: Router, pages: RequestHandler): RequestHandler {
  return async (incoming, outgoing) => {
    await compress(incoming, outgoing);
    const policy = contentSecurityPolicy(randomBytes(16).toString('base64'));
    outgoing.setHeaders(new Headers({ ...SECURITY_HEADERS, 'Content-Security-Policy': policy }));
    // Next takes the nonce for its own scripts from the request's policy.
    incoming.headers['content-security-policy'] = policy;

    const request = toRequest(incoming);
    if (!request) return send(new Response(null, { status: 400 }), outgoing);
    const caller = await guard(runtime.guard, request);
    if (caller instanceof Response) return send(caller, outgoing);
    // The kubelet's probes and a scrape have no caller, and do not queue behind the screens' reads.
    if (caller) await waitForTimeSlice();
    return runtime.callers.run(caller, async () => {
      const response = await routes(request);
      return response ? send(response, outgoing) : pages(incoming, outgoing);
    });
  };
}
