import type { IncomingMessage, OutgoingHttpHeaders, ServerResponse } from 'node:http';
import { constants, gzipSync } from 'node:zlib';
import { GET as audit } from '@/app/api/audit/route';
import { GET as changes } from '@/app/api/changes/route';
import { GET as containers } from '@/app/api/containers/route';
import { GET as findings } from '@/app/api/findings/route';
import { GET as reverts } from '@/app/api/reverts/route';
import { GET as status } from '@/app/api/status/route';
import { GET as triage } from '@/app/api/triage/route';
import type { Handler } from '@/server/route';
import { NOT_A_PAGE_POLICY, SECURITY_HEADERS } from '@/lib/http/security-headers';
import { untilThereIsTime } from '@/lib/sources/slices';

// Every open screen repeats these after each change, and Next's way to a route costs several times the route itself.
// They are the handlers that Next would call, and each checks its caller.
const ROUTES = new Map<string, Handler>([
  ['/api/audit', audit],
  ['/api/changes', changes],
  ['/api/containers', containers],
  ['/api/findings', findings],
  ['/api/reverts', reverts],
  ['/api/status', status],
  ['/api/triage', triage],
]);

const SMALLEST_ZIPPED = 4096;

/** A weight of 0, however it is spelt, is a refusal. */
function acceptsGzip({ headers }: IncomingMessage): boolean {
  return (headers['accept-encoding'] ?? '').split(',').some((entry) => {
    const [coding, weight = '1'] = entry.toLowerCase().replace(/\s/g, '').split(';q=');
    return coding === 'gzip' && Number(weight) > 0;
  });
}

async function answer(handler: Handler, incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
  await untilThereIsTime();
  const request = new Request(`http://localhost${incoming.url}`, { headers: incoming.headers as HeadersInit });
  const reply = await handler(request, { params: Promise.resolve({}) });
  const body = Buffer.from(await reply.arrayBuffer());
  const zip = body.length >= SMALLEST_ZIPPED && acceptsGzip(incoming);
  const headers: OutgoingHttpHeaders = {
    ...Object.fromEntries(reply.headers),
    ...SECURITY_HEADERS,
    'Content-Security-Policy': NOT_A_PAGE_POLICY,
    Vary: 'Accept-Encoding',
    ...(zip && { 'Content-Encoding': 'gzip' }),
  };
  outgoing.writeHead(reply.status, headers).end(zip ? gzipSync(body, { level: constants.Z_BEST_SPEED }) : body);
}

/** Null for a request that is left to Next. */
export function answerDirectly(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> | null {
  const handler = incoming.method === 'GET' && ROUTES.get(incoming.url?.split('?', 1)[0] ?? '');
  return handler ? answer(handler, incoming, outgoing) : null;
}
