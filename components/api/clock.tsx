import { useSyncExternalStore, type ReactNode } from 'react';
import { formatAge } from '@/lib/model/text/format';
import { useStatus } from './queries';

function everySecond(onTick: () => void): () => void {
  const timer = setInterval(onTick, 1000);
  return () => clearInterval(timer);
}

const wholeSeconds = (): number => Math.floor(Date.now() / 1000);

/** The source's time, not the browser's: a cluster's clock may differ, and a dump's time is fixed. */
export function useNow(): number {
  const local = useSyncExternalStore(everySecond, wholeSeconds, () => 0) * 1000;
  const { data, dataUpdatedAt } = useStatus();
  if (!data) return local;
  return Date.parse(data.now) + (data.source.state === 'snapshot' ? 0 : Math.max(0, local - dataUpdatedAt));
}

export function Ago({ time }: { time: string }): ReactNode {
  const age = formatAge(useNow() - Date.parse(time));
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()} className="whitespace-nowrap tabular-nums">
      {age} ago
    </time>
  );
}
