import type { EndedTest } from '../../measure/probe-tester';
import { passes } from '../../model/probe/probe-test';
import { isDisturbed } from '../../tuning/disturbance';
import { unlessStorageFails } from '../evidence/test-results';
import type { Row } from '../indexes/row';
import type { LatencyHistory } from './latency-history';
import { runsSample } from './samples';

/** Keeps the times of a test that made the probe's own call. `row` is its container as it is now. */
export function recordTest(latency: LatencyHistory, row: Row | undefined, ended: EndedTest): void {
  if (!row) return;
  const { test, replica, endedAt, roundTripSeconds } = ended;
  const { container, assessment } = row;
  const tested = container.replicas.find(({ pod }) => pod.ref.uid === replica.pod.ref.uid);
  if (!test.asProbed || test.endpoint.scheme === 'TCP' || isDisturbed(assessment)) return;
  if (!tested || tested.spec.image !== replica.spec.image || !runsSample(container, tested, test.probe)) return;
  // A command is timed between two messages from the cluster, so the way there is no part of its time.
  const overhead = test.route === 'exec' ? 0 : roundTripSeconds;
  const responses = test.samples
    .filter(passes)
    .map(({ seconds }) => ({ seconds: Math.max(0, seconds - overhead), count: 1 }));
  const span = {
    from: Date.parse(test.startedAt),
    to: endedAt,
    responses,
    failed: test.samples.length - responses.length,
  };
  unlessStorageFails(() => latency.add({ container, probe: test.probe }, 'test', [span], endedAt));
}
