import type { ReactNode } from 'react';

/** A small table that scrolls inside its card. Its children are the rows. */
export function DataTable({
  label,
  columns,
  height = 'max-h-96',
  children,
}: {
  label: string;
  columns: string[];
  /** A max-height class. */
  height?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div role="group" aria-label={label} tabIndex={0} className={`relative overflow-auto card ${height}`}>
      <table className="w-full min-w-2xl text-left [&_:is(th,td)]:px-3 [&_:is(th,td)]:py-2 [&_td]:align-top">
        <thead className="sticky top-0 bg-sunken text-xs text-muted">
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col" className="font-medium whitespace-nowrap">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y">{children}</tbody>
      </table>
    </div>
  );
}
