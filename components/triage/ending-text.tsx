import type { ReactNode } from 'react';
import type { LastTermination } from '@/lib/model/api/container';
import { capitalise, formatSeconds } from '@/lib/model/text/format';
import { describeEnding } from '@/lib/model/api/verdict';
import { Ago } from '../api/clock';

/** "Killed by the liveness probe after 14 s (exit 143), 5 s ago" */
export function EndingText({ termination }: { termination: LastTermination }): ReactNode {
  const { ending, lifetimeSeconds, exitCode, at } = termination;
  return (
    <>
      {capitalise(describeEnding(ending))}
      {lifetimeSeconds !== null && ` after ${formatSeconds(lifetimeSeconds)}`} (exit {exitCode})
      {at && (
        <>
          , <Ago time={at} />
        </>
      )}
    </>
  );
}
