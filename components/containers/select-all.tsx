import type { ReactNode } from 'react';
import { Checkbox } from '../ui/checkbox';
import type { ContainerSelection } from './use-selection';

export function SelectAll({
  selection: { ids, selectAll, clear },
  total,
}: {
  selection: ContainerSelection;
  total: number;
}): ReactNode {
  return (
    <Checkbox
      label="Select all that match"
      checked={ids.size > 0 && (ids.size === total || 'mixed')}
      onChange={(checked) => (checked ? selectAll() : clear())}
    />
  );
}
