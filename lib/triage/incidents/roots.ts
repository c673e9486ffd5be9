import type { IncidentRoot } from '../../model/api/incident';
import { MultiMap } from '../../model/collections/multimap';
import { uniqueBy } from '../../model/collections/some';
import type { Assessment } from '../assess';

export function rootKey({ kind, namespace = '', name }: IncidentRoot): string {
  return `${kind}/${namespace}/${name}`;
}

export function workloadRoot({ observation }: Assessment): IncidentRoot {
  const { kind, namespace, name } = observation.container.workload.ref;
  return { kind, namespace, name };
}

/** What a rollout that the trouble began with has in common with others: its new image, or else only its workload. */
function rolloutSuspects(assessment: Assessment): IncidentRoot[] {
  const { verdict, observation } = assessment;
  const { image } = observation.container.spec;
  if (!verdict.rollout) return [];
  return [
    verdict.rollout.changes.some((change) => change.includes(`→ ${image}`))
      ? { kind: 'Image', name: image }
      : workloadRoot(assessment),
  ];
}

/** Follows each container's suspects to those that no other failure accounts for. */
export class Roots {
  readonly #byWorkload = new MultiMap<string, Assessment>();
  readonly #resolved = new Map<string, IncidentRoot[]>();

  /** Takes them in the order in which they began, so that of those that suspect each other the first is the root. */
  constructor(assessments: Assessment[]) {
    for (const assessment of assessments) this.#byWorkload.add(rootKey(workloadRoot(assessment)), assessment);
    for (const assessment of assessments) this.#resolve(workloadRoot(assessment));
  }

  isFailing(root: IncidentRoot): boolean {
    return this.#byWorkload.has(rootKey(root));
  }

  /** Several are equally likely. */
  of(assessment: Assessment): IncidentRoot[] {
    const { suspects } = assessment;
    if (suspects.length === 0) return rolloutSuspects(assessment);
    return uniqueBy(
      suspects.flatMap((suspect) => this.#resolve(suspect)),
      rootKey,
    );
  }

  #resolve(suspect: IncidentRoot): IncidentRoot[] {
    const key = rootKey(suspect);
    const known = this.#resolved.get(key);
    if (known) return known;
    this.#resolved.set(key, [suspect]);
    // A workload stays the root where only its own Secret, image or a host is behind it.
    const behind = this.#byWorkload
      .get(key)
      .flatMap(({ suspects }) => suspects)
      .filter((next) => next.kind === 'Node' || this.isFailing(next));
    const roots =
      behind.length > 0
        ? uniqueBy(
            behind.flatMap((next) => this.#resolve(next)),
            rootKey,
          )
        : [suspect];
    this.#resolved.set(key, roots);
    return roots;
  }
}
