import { text } from 'node:stream/consumers';
import { describe, expect, it, vi } from 'vitest';
import { Notifier } from '@/lib/engine/notifier';
import { onTestFinished } from '@/scripts/test-cleanup';
import { installRuntime } from './runtime';
import { eventStream } from './event-stream';

function startServer() {
  const notifier = new Notifier();
  const stopping = new AbortController();
  installRuntime({ stopping: stopping.signal });
  onTestFinished(() => {
    stopping.abort();
    installRuntime(undefined);
  });
  return {
    view(sessionEnded = null) {
      const canSee = vi.fn(() => true);
      return { canSee, body: eventStream({ engine: notifier, person: { canSee }, sessionEnded }).body };
    },
    change() {
      notifier.noteIn('shop', 'containers');
      notifier.flush();
    },
  };
}

describe('the event stream', () => {
  it('drops a viewer that stops reading, keeps little for it, and holds up no other', async () => {
    const server = startServer();
    const stalled = server.view();
    const reader = server.view().body.pipeThrough(new TextDecoderStream()).getReader();
    await reader.read();
    for (let change = 0; change < 1000; change++) {
      server.change();
      expect((await reader.read()).value).toContain('data: ["containers"]');
    }
    expect(stalled.canSee.mock.calls.length).toBeLessThan(100);
    // It has ended, which tells the browser to connect again and fetch everything.
    expect((await text(stalled.body)).length).toBeLessThan(4096);
  });

  it('keeps nothing for a viewer whose session ended before it began', () => {
    const server = startServer();
    const { canSee } = server.view(AbortSignal.abort());
    server.change();
    expect(canSee).not.toHaveBeenCalled();
  });
});
