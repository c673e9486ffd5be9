import type { SourceStatus } from '@/lib/model/status';

/** Puts into sentences what is new in each status: an outage once, its end, and each gap once. */
export function statusReporter(report: (sentence: string) => void): (status: SourceStatus) => void {
  let troubled = false;
  const told = new Set<string>();
  return ({ name, problem, state, gaps }) => {
    if (problem && !troubled) report(problem);
    if (troubled && state === 'live') report(`The cluster "${name}" answers again.`);
    troubled = state !== 'live' && (troubled || problem !== null);
    for (const { message } of gaps) {
      if (!told.has(message)) report(message);
      told.add(message);
    }
  };
}
