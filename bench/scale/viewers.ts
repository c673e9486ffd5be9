import { NAMESPACES } from '../../lab/fleet/workload';
import { READS } from './reads';
import type { Subject } from './subject';

/** Of every ten viewers, five have Triage open, four the table, two of those for their own namespace, and one the audit. */
function screenOf(viewer: number): string[] {
  if (viewer % 10 < 5) return [READS.Triage];
  if (viewer % 10 === 9) return [READS.Audit, READS.Findings];
  return [READS['Filtered, sorted page'] + (viewer % 2 === 0 ? '' : `&namespace=${NAMESPACES[viewer]}`)];
}

/** Browsers without the drawing: each hears the event stream and fetches its screen again, a round at a time. */
export async function withViewers<Result>(
  subject: Subject,
  count: number,
  work: (replies: () => number) => Promise<Result>,
): Promise<Result> {
  const streams = await Promise.all(Array.from({ length: count }, () => subject.open('stream')));
  let replies = 0;
  let over = false;
  const viewing = streams.map(async (stream, viewer) => {
    const paths = [READS.Status, ...screenOf(viewer)];
    try {
      // What arrives during a round is read as one chunk after it.
      for await (const chunk of stream) {
        if (!/containers|status/.test(String(chunk))) continue;
        await Promise.all(paths.map((path) => subject.time(path)));
        replies += paths.length;
      }
      throw new Error('Probedeck dropped a viewer.');
    } catch (error) {
      if (!over) throw error;
    }
  });
  const working = work(() => replies).finally(() => {
    over = true;
    for (const stream of streams) stream.destroy();
  });
  const [result] = await Promise.all([working, ...viewing]);
  return result;
}
