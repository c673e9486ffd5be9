import pMap from 'p-map';
import { messageOf, ProbedeckError } from '../model/api/errors';
import { ALL_NAMESPACES, READ_PERMISSIONS, type Identity, type ReadPermission } from '../model/api/people';
import type { Reviewer } from '../sources/source';

// Ages count from before the first question, so that no answer is ever used a minute after it was true.
const RENEW_AFTER_MS = 20_000;
/** No request begins on older answers. It is short of their end, so that they outlast the request. */
const SERVE_FOR_MS = 45_000;
const VALID_FOR_MS = 55_000;
const RETRY_AFTER_MS = 2000;
const REVIEWS_AT_ONCE = 10;

interface Answers {
  askedAt: number;
  everywhere: Set<ReadPermission>;
  /** What is granted beyond that, by namespace. Null where the server may not ask. */
  within: Map<string, Set<ReadPermission> | null>;
}

export interface RightsOptions {
  reviewer: Reviewer;
  /** Those that hold containers now. */
  namespaces(): string[];
  /** Those that stored changes name, which may hold none any more. */
  pastNamespaces(): string[];
}

export type Shift = 'gained' | 'lost';

function grants(answers: Answers | undefined, namespace: string, sight: ReadPermission): boolean {
  return Boolean(answers?.everywhere.has(sight) || answers?.within.get(namespace)?.has(sight));
}

/** A namespace that is no longer asked about is gone, and was not withdrawn. */
function shiftBetween(before: Answers | undefined, after: Answers | undefined): Shift | null {
  if (!before || !after) return before === after ? null : after ? 'gained' : 'lost';
  const exceeds = (a: Answers, b: Answers): boolean =>
    [ALL_NAMESPACES, ...after.within.keys()].some((namespace) =>
      READ_PERMISSIONS.some((sight) => grants(a, namespace, sight) && !grants(b, namespace, sight)),
    );
  if (exceeds(before, after)) return 'lost';
  return exceeds(after, before) ? 'gained' : null;
}

const NAMESPACED = READ_PERMISSIONS.filter((sight) => sight !== 'nodes');

/** What one person may read, by the cluster's own word, and never for long without asking again. */
export class Rights {
  readonly listeners = new Set<(shift: Shift) => void>();
  readonly #identity: Identity;
  readonly #options: RightsOptions;
  #answers: Answers | undefined;
  /** Those that the listeners were last told of. */
  #announced: Answers | undefined;
  #asking: Promise<void> | undefined;
  #failure: { at: number; cause: unknown } | undefined;

  constructor(identity: Identity, options: RightsOptions) {
    this.#identity = identity;
    this.#options = options;
  }

  canSee(namespace: string, sight: ReadPermission = 'pods'): boolean {
    return grants(this.#youngerThan(VALID_FOR_MS), namespace, sight);
  }

  /** Whether some containers are hidden only because there is no answer about them. */
  isPartial(): boolean {
    return this.#options.namespaces().some((name) => !this.canSee(name) && !this.#answers?.within.get(name));
  }

  /** Resolves once there are answers to serve a request by. It does not wait for a routine renewal. */
  async ready(): Promise<void> {
    const isWanting = (): boolean => !this.#youngerThan(SERVE_FOR_MS) || this.#unasked().length > 0;
    // A round that is under way may have begun before the newest namespace came.
    if (isWanting()) await this.#asking;
    if (isWanting()) await this.#ask();
    if (this.#youngerThan(SERVE_FOR_MS)) return;
    const { cause = 'The cluster takes too long to answer.' } = this.#failure ?? {};
    const message = `Probedeck cannot check what you may read, so it shows nothing until it can. ${messageOf(cause)}`;
    throw new ProbedeckError('rights-unknown', message, { cause });
  }

  /** Asks whatever is due, and tells the listeners of answers that have run out. */
  tend(): void {
    this.#announce();
    if (!this.#youngerThan(RENEW_AFTER_MS) || this.#unasked().length > 0) void this.#ask();
  }

  #youngerThan(ageMs: number): Answers | undefined {
    return this.#answers && performance.now() - this.#answers.askedAt < ageMs ? this.#answers : undefined;
  }

  #unasked(): string[] {
    const answers = this.#answers;
    if (!answers || NAMESPACED.every((sight) => answers.everywhere.has(sight))) return [];
    return this.#options.namespaces().filter((namespace) => !answers.within.has(namespace));
  }

  async #ask(): Promise<void> {
    if (this.#failure && performance.now() - this.#failure.at < RETRY_AFTER_MS) return;
    this.#asking ??= this.#nextAnswers()
      .then(
        (answers) => {
          this.#answers = answers;
          this.#failure = undefined;
        },
        (cause: unknown) => void (this.#failure = { at: performance.now(), cause }),
      )
      .finally(() => {
        this.#asking = undefined;
        this.#announce();
      });
    await this.#asking;
  }

  /** All anew if they are due, and else those that there are, with the new namespaces added. */
  async #nextAnswers(): Promise<Answers> {
    const current = this.#youngerThan(RENEW_AFTER_MS);
    if (current) return this.#adding(current, this.#unasked());
    const askedAt = performance.now();
    const everywhere = await this.#grantedAmong(READ_PERMISSIONS, ALL_NAMESPACES);
    const answers = { askedAt, everywhere, within: new Map() };
    if (NAMESPACED.every((sight) => everywhere.has(sight))) return answers;
    return this.#adding(answers, new Set([...this.#options.namespaces(), ...this.#options.pastNamespaces()]));
  }

  async #adding(answers: Answers, namespaces: Iterable<string>): Promise<Answers> {
    const { everywhere } = answers;
    const within = new Map(answers.within);
    const open = NAMESPACED.filter((sight) => sight !== 'pods' && !everywhere.has(sight));
    const review = async (namespace: string): Promise<void> => {
      const readable = everywhere.has('pods') || (await this.#options.reviewer(this.#identity, 'pods', namespace));
      const granted = readable ? (await this.#grantedAmong(open, namespace)).add('pods') : new Set<ReadPermission>();
      within.set(namespace, readable === null ? null : granted);
    };
    await pMap(namespaces, review, { concurrency: REVIEWS_AT_ONCE });
    return { ...answers, within };
  }

  async #grantedAmong(sights: readonly ReadPermission[], namespace: string): Promise<Set<ReadPermission>> {
    const granted = new Set<ReadPermission>();
    for (const sight of sights) if (await this.#options.reviewer(this.#identity, sight, namespace)) granted.add(sight);
    return granted;
  }

  #announce(): void {
    const answers = this.#youngerThan(SERVE_FOR_MS);
    const shift = answers === this.#announced ? null : shiftBetween(this.#announced, answers);
    this.#announced = answers;
    if (shift) for (const listener of this.listeners) listener(shift);
  }
}
