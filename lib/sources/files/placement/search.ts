import { ancestorsOf } from '../render/owners/owned-targets';
import type { Rendering } from '../render/target';
import type { Draft, Place } from './draft';
import type { ExcerptEdit } from './edit-excerpt';
import type { Goal } from './goal';

/** Edits that may reach a goal, and are yet to be proved. */
export type Proposal = ExcerptEdit[];

/** Whom an edit at some place concerns, from the best place for it to the worst. */
export const REACHES = [
  /** Several renderings, which all want this section of this container changed. */
  'all-wanting',
  'own',
  'shared',
  /** Something that is not rendered may use it, as it may a file outside the paths that were given. */
  'unknown',
] as const;
export type Reach = (typeof REACHES)[number];

/** Enough for every tier of markers, with some that fail. */
const MAX_MARKED_RENDERINGS = 60;

/** The search for one goal. */
export class Search {
  readonly draft: Draft;
  readonly goal: Goal;
  readonly #alike: Rendering[];
  #renderings = 0;

  /** `others` are wanted in the same batch. */
  constructor(draft: Draft, goal: Goal, others: readonly Goal[]) {
    this.draft = draft;
    this.goal = goal;
    const alike = others.filter(({ container, section }) => container === goal.container && section === goal.section);
    this.#alike = alike.map(({ rendering }) => rendering);
  }

  reachOf(place: Place): Reach {
    const users = this.#usersOf(place);
    const areAmong = (renderings: Rendering[]): boolean => {
      const ids = renderings.flatMap(({ target }) => [target, ...ancestorsOf(target)]).map(({ id }) => id);
      return users.every(({ target }) => ids.includes(target.id));
    };
    if (!this.#isInView(place)) return 'unknown';
    if (areAmong([this.goal.rendering])) return 'own';
    return areAmong([this.goal.rendering, ...this.#alike]) ? 'all-wanting' : 'shared';
  }

  /** Null once the search has used up its renderings. */
  async limited<Result>(render: () => Promise<Result>): Promise<Result | null> {
    return this.#renderings++ < MAX_MARKED_RENDERINGS ? render() : null;
  }

  /** An overlay may read a manifest only to delete its object. */
  #usersOf(place: Place): Rendering[] {
    const isThere = ({ file, entry }: Place): boolean => file === place.file && entry === place.entry;
    const users = this.draft.usersOf(place);
    if (!this.goal.object.excerpts.some(isThere)) return users;
    return users.filter(({ problem, objects }) => problem ?? objects.some(({ excerpts }) => excerpts.some(isThere)));
  }

  /** Of several `--values`, only the last is taken to be this environment's own. */
  #isInView({ file }: Place): boolean {
    const { repository } = this.draft;
    const given = repository.checkoutWith(new Map()).givenValues;
    if (given.includes(file)) return file === given.at(-1);
    return repository.isAskedFor(file) || file === this.goal.rendering.target.file;
  }
}
