import { eventStream } from '@/lib/server/http/event-stream';
import { route } from '@/lib/server/http/route';

export const GET = route(eventStream);
