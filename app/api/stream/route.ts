import { eventStream } from '@/server/event-stream';
import { route } from '@/server/route';
import { endOfSession } from '@/server/session';

export const GET = route(async (call) => eventStream(call, await endOfSession(call)));
