import { useQueryClient, type QueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { Topic } from '@/lib/model/api/status';
import { apiUrl } from './client';

const ALL_TOPICS: Topic[] = ['containers', 'changes', 'status', 'tests', 'tuning'];
/** The counts in the status follow the containers, and the list of changes appears once the cluster is known. */
const AFFECTED: Record<Topic, Topic[]> = {
  containers: ['containers', 'status', 'tuning'],
  tuning: ['tuning'],
  changes: ['changes'],
  tests: ['tests'],
  status: ALL_TOPICS,
  rights: [],
};
const REOPEN_MS = 3000;
/** The server sends a heartbeat every 15 s. */
const MAX_SILENCE_MS = 40_000;

/** One round of refetching at a time. Cancelling the round in progress would starve a slow link in a busy cluster. */
function refetcher(client: QueryClient): (topics: Topic[]) => Promise<void> {
  const due = new Set<Topic>();
  let running = false;
  return async (topics) => {
    // A refetch that is refused would leave the old data on screen.
    if (topics.includes('rights')) void client.resetQueries();
    for (const topic of topics.flatMap((changed) => AFFECTED[changed])) due.add(topic);
    if (running) return;
    running = true;
    while (due.size > 0) {
      const round = [...due];
      due.clear();
      await Promise.all(round.map((topic) => client.invalidateQueries({ queryKey: [topic] })));
    }
    running = false;
  };
}

/** Keeps every query current, and returns whether the event stream is connected. */
export function useLiveUpdates(): boolean {
  const client = useQueryClient();
  const [connected, setConnected] = useState(true);

  useEffect(() => {
    const refetch = refetcher(client);
    let stream: EventSource | undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const after = (milliseconds: number, then: () => void): void => {
      clearTimeout(timer);
      timer = setTimeout(then, milliseconds);
    };
    const close = (): void => {
      clearTimeout(timer);
      stream?.close();
    };
    const lost = (): void => {
      close();
      setConnected(false);
      // The response shows whether the server is down or was restarted with a new token.
      void refetch(['status']);
      after(REOPEN_MS, open);
    };
    // A browser allows six connections to a host, so a hidden tab closes its stream.
    const open = (): void => {
      close();
      if (document.hidden) return;
      const isReopened = stream !== undefined;
      stream = new EventSource(apiUrl('stream'));
      stream.onerror = lost;
      stream.onopen = (): void => {
        setConnected(true);
        void refetch(ALL_TOPICS);
        if (!isReopened) return;
        // No topic covers a log, and the permission to read it may have been removed.
        void client.resetQueries({ queryKey: ['log'] });
        // Nor does one cover what a dialog could not load during the outage.
        void client.refetchQueries({ type: 'active', predicate: ({ state }) => state.status === 'error' });
      };
      stream.onmessage = ({ data }: MessageEvent<string>): void => {
        after(MAX_SILENCE_MS, lost);
        void refetch(JSON.parse(data) as Topic[]);
      };
    };
    open();
    document.addEventListener('visibilitychange', open);
    return () => {
      document.removeEventListener('visibilitychange', open);
      close();
    };
  }, [client]);

  return connected;
}
