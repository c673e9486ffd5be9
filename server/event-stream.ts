import type { Topic } from '@/lib/model/api/status';
import { getRuntime } from './runtime';
import type { Call } from './route';

const HEARTBEAT_MS = 15_000;
/** A browser that has fallen this many messages behind is dropped. It fetches everything again when it is back. */
const MAX_BACKLOG = 64;

/** Server-sent events, each a list of the topics to fetch again. */
export function eventStream({ engine, person, sessionEnded }: Call): Response {
  const ends = [getRuntime().stopping, ...(sessionEnded ? [sessionEnded] : [])];
  const encoder = new TextEncoder();
  let release: (() => void) | undefined;

  const stream = new ReadableStream<Uint8Array>({
    start(controller) {
      const close = (): void => {
        if (!release) return;
        release();
        controller.close();
      };
      const send = (topics: Topic[]): void => {
        if ((controller.desiredSize ?? 0) < -MAX_BACKLOG) close();
        else controller.enqueue(encoder.encode(`retry: 1000\ndata: ${JSON.stringify(topics)}\n\n`));
      };
      const unsubscribe = engine.subscribe(person, send);
      const heartbeat = setInterval(() => send([]), HEARTBEAT_MS);
      for (const end of ends) end.addEventListener('abort', close);
      release = (): void => {
        release = undefined;
        unsubscribe();
        clearInterval(heartbeat);
        for (const end of ends) end.removeEventListener('abort', close);
      };
      // The headers are held back until the first chunk.
      send([]);
      if (ends.some(({ aborted }) => aborted)) close();
    },
    cancel: () => release?.(),
  });

  return new Response(stream, {
    headers: {
      'Content-Type': 'text/event-stream',
      'Cache-Control': 'no-store, no-transform',
      'X-Accel-Buffering': 'no',
    },
  });
}
