import { useState, type ReactNode } from 'react';
import { Button } from './button';

const STEP = 20;

export function ShowMore({ left, onClick }: { left: number; onClick(): void }): ReactNode {
  if (left <= 0) return null;
  return (
    <Button small className="self-center" onClick={onClick}>
      Show more ({left.toLocaleString('en')} left)
    </Button>
  );
}

/** A fully loaded list, rendered a part at a time. `children` gives each item's `li`. */
export function LongList<Item>({
  label,
  items,
  atLeast = 0,
  children,
}: {
  label: string;
  items: Item[];
  /** The minimum number of items to render. */
  atLeast?: number;
  children(item: Item): ReactNode;
}): ReactNode {
  const [asked, setShown] = useState(STEP);
  const shown = Math.max(asked, atLeast);
  return (
    <>
      <ul aria-label={label} className="divide-y card">
        {items.slice(0, shown).map((item) => children(item))}
      </ul>
      <ShowMore left={items.length - shown} onClick={() => setShown(shown + 5 * STEP)} />
    </>
  );
}
