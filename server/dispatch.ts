import { randomBytes } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { contentSecurityPolicy, SECURITY_HEADERS } from '@/lib/http/security-headers';
import { waitForTimeSlice } from '@/lib/sources/time-slices';
import { guard } from './guard/guard';
import type { RequestHandler } from './http-server';
import type { Runtime } from './runtime';

/** Without its body, which the guard never reads. Null for a method or target that no route can have. */
function toRequest({ url = '', method, headers }: IncomingMessage): Request | null {
  try {
    return url.startsWith('/')
      ? new Request(`http://localhost${url}`, { method, headers: headers as HeadersInit })
      : null;
  } catch {
    return null;
  }
}

async function send(response: Response, outgoing: ServerResponse): Promise<void> {
  for (const [name, value] of response.headers) outgoing.appendHeader(name, value);
  outgoing.writeHead(response.status).end(await response.text());
}

/** The one way from a request to a page, a file or an API route: security headers, the guard, and then Next. */
export function dispatcher(runtime: Runtime, next: RequestHandler): RequestHandler {
  return async (incoming, outgoing) => {
    const policy = contentSecurityPolicy(randomBytes(16).toString('base64'));
    outgoing.setHeaders(new Headers({ ...SECURITY_HEADERS, 'Content-Security-Policy': policy }));
    // Next takes the nonce for its own scripts from the request's policy.
    incoming.headers['content-security-policy'] = policy;

    const request = toRequest(incoming);
    const result = request ? await guard(runtime.guard, request) : new Response(null, { status: 400 });
    if (result instanceof Response) return send(result, outgoing);
    // The kubelet's probes and a scrape have no caller, and do not queue behind the screens' reads.
    if (result) await waitForTimeSlice();
    return runtime.callers.run(result, next, incoming, outgoing);
  };
}
