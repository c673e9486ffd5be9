import { isProbedeckError, ProbedeckError } from '../../../model/api/errors';
import { encodeLike, isLossless } from '../../text';
import type { Changes, Checkout } from '../render/checkout';
import type { Excerpt } from '../render/excerpt';
import type { Repository } from '../render/repository';
import type { Rendering, Target } from '../render/target';
import { editExcerpt, type ExcerptEdit } from './edit-excerpt';

/** A file, or with `entry` one object in it. */
export type Place = Pick<Excerpt, 'file'> & Partial<Pick<Excerpt, 'entry'>>;

export interface FileChange {
  /** Absolute, with every link followed. */
  path: string;
  /** From the top of the checkout. */
  name: string;
  before: string;
  after: string;
  /** `after`, in the file's own encoding. */
  bytes: Buffer;
}

export function layersOf({ source }: Target): Excerpt[] {
  return 'layers' in source ? source.layers : [];
}

/** A checkout with edits that are not written yet, and what it renders with them. It never changes. */
export class Draft {
  readonly repository: Repository;
  readonly texts: Changes;
  readonly renderings: readonly Rendering[];
  readonly #disk: Checkout;

  private constructor(repository: Repository, texts: Changes, renderings: readonly Rendering[], disk: Checkout) {
    this.repository = repository;
    this.texts = texts;
    this.renderings = renderings;
    this.#disk = disk;
  }

  /** `texts` must not change what is rendered. */
  static of(repository: Repository, texts: Changes = new Map(), renderings = repository.renderings): Draft {
    return new Draft(repository, texts, renderings, repository.checkoutWith(new Map()));
  }

  get files(): FileChange[] {
    return [...this.texts]
      .map(([path, after]) => ({ path, name: this.nameOf(path), before: this.#disk.text(path), after }))
      .filter(({ before, after }) => before !== after)
      .map((file) => ({ ...file, bytes: encodeLike(this.#disk.bytes(file.path), file.after) }));
  }

  nameOf(path: string): string {
    return this.#disk.nameOf(path);
  }

  textOf(path: string): string {
    return this.texts.get(path) ?? this.#disk.text(path);
  }

  /** The renderings that an edit there could change. */
  usersOf({ file, entry }: Place): Rendering[] {
    const isThere = (excerpt: Excerpt): boolean => excerpt.file === file && (entry ?? excerpt.entry) === excerpt.entry;
    return this.renderings.filter(
      ({ inputs, target }) =>
        inputs.has(file) || layersOf(target).some(isThere) || target.owner?.object.excerpts.some(isThere),
    );
  }

  /** All its texts, with these edits too. Throws "locked" for an edit that cannot be made safely. */
  textsWith(edits: readonly ExcerptEdit[]): Changes {
    const texts = new Map(this.texts);
    for (const edit of edits) {
      const { file } = edit.excerpt;
      try {
        if (!isLossless(this.#disk.bytes(file), this.#disk.text(file)))
          throw new ProbedeckError('locked', 'It is not valid UTF-8. Save it as UTF-8 first.');
        texts.set(file, editExcerpt(texts.get(file) ?? this.#disk.text(file), edit));
      } catch (cause) {
        if (!isProbedeckError(cause, 'locked')) throw cause;
        throw new ProbedeckError('locked', `${this.nameOf(file)} cannot be edited. ${cause.message}`, { cause });
      }
    }
    return texts;
  }

  /** `changed` has each rendering that the texts change, by the one that it replaces. */
  with(texts: Changes, changed: ReadonlyMap<Rendering, Rendering>): Draft {
    const renderings = this.renderings.map((rendering) => changed.get(rendering) ?? rendering);
    return new Draft(this.repository, texts, renderings, this.#disk);
  }
}
