import type { ReplicaMetrics } from '../../model/kubernetes/metrics';
import type { NodeRecord } from '../../model/kubernetes/records';

/** What it takes to see a container's symptoms, beyond its own records. */
export interface ObservationContext {
  now: number;
  node?(name: string): NodeRecord | undefined;
  metrics?(podUid: string): ReplicaMetrics | undefined;
}
