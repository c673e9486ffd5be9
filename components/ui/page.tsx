import clsx from 'clsx';
import type { ReactNode } from 'react';

interface PageProps {
  title: ReactNode;
  subtitle?: ReactNode;
  actions?: ReactNode;
  /** Takes the whole window, for a child that scrolls by itself. */
  fill?: boolean;
  children: ReactNode;
}

export function Page({ title, subtitle, actions, fill, children }: PageProps): ReactNode {
  return (
    <div
      className={clsx(
        'flex flex-col gap-4 p-4 sm:px-6 sm:py-5',
        fill ? 'h-full min-h-160 sm:min-h-96' : 'mx-auto max-w-7xl',
      )}
    >
      <div className="flex flex-wrap items-end justify-between gap-3">
        <div className="min-w-0">
          <h1 className="line-clamp-3 text-xl font-semibold tracking-tight wrap-anywhere">{title}</h1>
          {subtitle && <div className="mt-0.5 line-clamp-3 wrap-anywhere text-muted">{subtitle}</div>}
        </div>
        {actions}
      </div>
      {children}
    </div>
  );
}
