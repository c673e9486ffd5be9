import type { ReplicaMetrics } from '../../model/kubernetes/metrics';
import type { NodeRecord } from '../../model/kubernetes/records';

export interface PodPast {
  /** When the pod's last instance that lived longer than this ended. */
  longLifeEnded(podUid: string, seconds: number): number | null;
}

/** What it takes to see a container's symptoms, beyond its own records. */
export interface ObservationContext {
  now: number;
  past?: PodPast;
  node?(name: string): NodeRecord | undefined;
  metrics?(podUid: string): ReplicaMetrics | undefined;
}
