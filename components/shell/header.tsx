import { Activity } from 'lucide-react';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { sumOf } from '@/lib/model/text/format';
import type { Account } from '@/lib/model/api/people';
import { useStatus } from '../api/queries';
import { Link } from '../context/link';
import { PaletteButton } from '../palette/palette-button';
import { Badge } from '../ui/badge';
import { AccountMenu } from './account-menu';
import { pageAt, SCREENS } from './screens';
import { SourceSummary } from './source-summary';
import { ThemeToggle } from './theme-toggle';

function Tab({ href, children }: { href: string; children: ReactNode }): ReactNode {
  const current = pageAt(usePathname()).screen === href;
  return (
    <Link
      href={href}
      aria-current={current ? 'page' : undefined}
      className="flex h-12 items-center gap-1.5 px-0.5 font-medium text-muted -outline-offset-2 hover:text-ink aria-[current]:text-ink aria-[current]:shadow-[inset_0_-2px_var(--color-accent)] sm:px-3"
    >
      {children}
    </Link>
  );
}

export function Header({ connected, account }: { connected: boolean; account: Account | null }): ReactNode {
  const { troubles = {}, recovered = {} } = useStatus().data ?? {};
  const troubled = sumOf(Object.values(troubles)) - sumOf(Object.values(recovered));
  return (
    <div className="flex flex-wrap items-center gap-x-1 border-b bg-surface px-4 sm:gap-x-4 sm:px-6">
      <span className="flex items-center gap-2 font-semibold tracking-tight max-sm:sr-only">
        <Activity aria-hidden className="size-6 rounded-md bg-accent p-1 text-on-accent" strokeWidth={2.5} />
        Probedeck
      </span>
      <nav aria-label="Screens" className="flex flex-1 max-sm:basis-full max-sm:justify-between">
        {SCREENS.map(({ path, title }) => (
          <Tab key={path} href={path}>
            {title} {path === '/' && troubled > 0 && <Badge tone="bad">{troubled}</Badge>}
          </Tab>
        ))}
      </nav>
      <div className="flex min-w-0 items-center justify-between gap-2 max-lg:py-2 max-sm:flex-1 sm:max-lg:order-last sm:max-lg:w-full">
        <SourceSummary connected={connected} />
        {account && <AccountMenu account={account} />}
      </div>
      <div className="flex">
        <PaletteButton />
        <ThemeToggle />
      </div>
    </div>
  );
}
