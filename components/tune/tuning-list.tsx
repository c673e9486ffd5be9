import { useRef, useState, type ReactNode } from 'react';
import type { Tuning } from '@/lib/model/api/tuning';
import { useContainerTuning } from '../api/tuning-queries';
import type { ContainerSelection } from '../containers/use-selection';
import { useScrollPlace } from '../ui/use-scroll-place';
import { TuningRow } from './tuning-row';

interface HeldRow {
  tuning: Tuning;
  height: number;
}

interface RowProps {
  tuning: Tuning;
  /** The page no longer has it, so it is fetched by itself. */
  unlisted: boolean;
  selection: ContainerSelection;
}

function Row({ tuning, unlisted, selection }: RowProps): ReactNode {
  const own = useContainerTuning(tuning.containerId, { enabled: unlisted }).data?.tuning;
  return <TuningRow tuning={(unlisted && own) || tuning} selection={selection} />;
}

/** While the pointer is over the list, rows keep their place and do not shrink, so that a button stays put. */
export function TuningList({ rows, selection }: { rows: Tuning[]; selection: ContainerSelection }): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  useScrollPlace(list, { within: 'main' });
  const [held, setHeld] = useState<HeldRow[]>([]);
  const listed = new Set(rows);
  // A Map keeps the place of the first entry for a key, and the value of the last.
  const shown = new Map([...held.map(({ tuning }) => tuning), ...rows].map((row) => [row.containerId, row]));
  return (
    <ul
      ref={list}
      aria-label="Probed containers"
      className="grid grid-cols-1 divide-y"
      style={{ gridTemplateRows: held.map(({ height }) => `minmax(${height}px, auto)`).join(' ') }}
      onPointerEnter={({ currentTarget: { children } }) =>
        setHeld(
          [...shown.values()].map((tuning, index) => ({
            tuning,
            height: children[index]?.getBoundingClientRect().height ?? 0,
          })),
        )
      }
      onPointerLeave={() => setHeld([])}
    >
      {[...shown].map(([id, tuning]) => (
        <Row key={id} tuning={tuning} unlisted={!listed.has(tuning)} selection={selection} />
      ))}
    </ul>
  );
}
