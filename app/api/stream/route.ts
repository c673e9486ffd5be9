import { eventStream } from '@/server/event-stream';
import { route } from '@/server/route';

export const GET = route(eventStream);
