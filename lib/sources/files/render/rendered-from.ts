import type { Entry } from '../../../formats/format';
import type { Repository } from './repository';
import type { Rendering, SourceObject } from './target';

/** How the objects of a file were rendered. */
export interface RenderedFrom {
  repository: Repository;
  rendering: Rendering;
  /** By the entries of the file's reading. */
  objects: ReadonlyMap<Entry, SourceObject>;
}
