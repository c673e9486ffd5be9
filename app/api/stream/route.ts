import { eventStream } from '@/lib/server/http/event-stream';
import { route } from '@/lib/server/http/route';
import { endOfSession } from '@/lib/server/http/session';

export const GET = route(async (call) => eventStream(call, await endOfSession(call)));
