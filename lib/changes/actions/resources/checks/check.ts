import type { Risk } from '../../../../model/api/change';
import type { ObjectRef, Rollout } from '../../../../model/kubernetes/records';
import type { ResourceName } from '../../../../model/kubernetes/resources';
import type { SizedPod } from './sized-pod';

/** A pod before and after a change to one of its containers. */
export interface Resize {
  workload: ObjectRef;
  rollout: Rollout | undefined;
  container: string;
  before: SizedPod;
  after: SizedPod;
}

/** A "rejected" pod is certain never to be created. The user is asked about a risk, and told of a warning. */
export interface Objection {
  code: 'rejected' | 'warning' | Risk['code'];
  message: string;
  /** The most that would be accepted, where that is more than the container has. */
  most?: { name: ResourceName; quantity: string };
}
