import clsx from 'clsx';
import { useState, type ReactNode } from 'react';
import type { ListedContainer } from '@/lib/model/api/container';
import { TroubleItem } from './trouble-item';

interface TroubleListProps {
  label: string;
  containers: ListedContainer[];
  className?: string;
}

/** While the pointer is over the list, rows keep their order and new ones go last, so that a button stays put. */
export function TroubleList({ label, containers, className }: TroubleListProps): ReactNode {
  const [heldOrder, setHeldOrder] = useState<string[]>([]);
  const place = ({ id }: ListedContainer): number =>
    heldOrder.includes(id) ? heldOrder.indexOf(id) : heldOrder.length;
  return (
    <ul
      aria-label={label}
      className={clsx('divide-y', className)}
      onPointerEnter={() => setHeldOrder(containers.map(({ id }) => id))}
      onPointerLeave={() => setHeldOrder([])}
    >
      {containers
        .toSorted((a, b) => place(a) - place(b))
        .map((container) => (
          <TroubleItem key={container.id} container={container} />
        ))}
    </ul>
  );
}
