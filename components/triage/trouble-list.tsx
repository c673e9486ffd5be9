import { useState, type ReactNode } from 'react';
import type { ListedContainer } from '@/lib/model/container';
import { TroubleItem } from './trouble-item';

/** While the pointer is over the list, rows keep their order and new ones go last, so that a button stays put. */
export function TroubleList({ containers }: { containers: ListedContainer[] }): ReactNode {
  const [heldOrder, setHeldOrder] = useState<string[]>([]);
  const place = ({ id }: ListedContainer): number =>
    heldOrder.includes(id) ? heldOrder.indexOf(id) : heldOrder.length;
  return (
    <ul
      aria-label="Containers in trouble"
      className="divide-y card"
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
