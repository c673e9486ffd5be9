import { amountOf, sameQuantity } from '../../../model/kubernetes/quantity';
import type { Resources } from '../../../model/kubernetes/records';
import type { ResourceName, SomeResources } from '../../../model/kubernetes/resources';

/** New values for a container, or else why more of that resource would not help it. */
export type Proposal =
  | {
      resources: SomeResources;
      label: string;
      /** Nothing that was measured gives the values. */
      firstStep: boolean;
      /** Where the values come from. */
      reasoning: string;
      /** What to do where the values cannot be written from here. */
      instruction: string;
    }
  | { advice: string };

/** A new limit, and the request that has to be written with it. `running` is what the pods were given. */
export function withLimit(
  name: ResourceName,
  quantity: string,
  template: Resources,
  running: Resources,
): SomeResources {
  const [request, limit] = [`${name}Request`, `${name}Limit`] as const;
  // A request that equals its limit stays equal, or a Guaranteed pod would lose its class. An absent one follows by itself.
  if (sameQuantity(running[request], running[limit]))
    return { ...(template[request] !== null && { [request]: quantity }), [limit]: quantity };
  // A LimitRange gives its default request only to a container that has no limit in its template.
  const defaulted = template[request] === null && amountOf(running[request]) !== null;
  return { ...(defaulted && { [request]: running[request] }), [limit]: quantity };
}
