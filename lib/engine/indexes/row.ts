import type { AssessedContainer } from '../../changes/lookup';
import type { Container } from '../../model/api/container';
import { viewContainer } from '../views/container-view';

/** One container on the index. It never changes: another takes its place. */
export interface Row extends AssessedContainer {
  view: Container;
  /** What a search looks through, in lower case. */
  text: string;
  /** What settles a tie in any order. */
  tieBreaker: string;
}

/** Something that is worked out from all rows, and kept up one row at a time. */
export interface RowIndex {
  add(row: Row): void;
  delete(row: Row): void;
}

export function rowOf({ container, assessment }: AssessedContainer): Row {
  const view = viewContainer({ container, assessment });
  const { id, namespace, workload, name, image, file } = view;
  const text = `${namespace}/${workload.name}/${name} ${workload.kind} ${image} ${file ?? ''}`.toLowerCase();
  return {
    container,
    assessment,
    view,
    text,
    tieBreaker: [workload.name, namespace, workload.kind, name, file, id].join(' '),
  };
}
