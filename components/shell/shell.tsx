'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { useState, type ReactNode } from 'react';
import type { Account } from '@/lib/model/api/people';
import { useContextRefusal } from '../api/context-queries';
import { useLiveUpdates } from '../api/use-live-updates';
import { BulkProvider } from '../bulk/bulk-button';
import { ChangeCommandsProvider } from '../changes/change-commands';
import { TabContextProvider } from '../context/tab-context';
import { PaletteProvider } from '../palette/palette-provider';
import { useHistoryReturns } from '../ui/use-scroll-place';
import { Banners } from './banners';
import { Header } from './header';
import { ScreenGate } from './screen-gate';
import { TabTitle } from './tab-title';
import type { Theme } from './theme';
import { ThemeProvider } from './theme-provider';
import { Toasts } from './toasts';

function newQueryClient(): QueryClient {
  return new QueryClient({
    // The event stream says when to fetch again, and a local server is reachable even when the browser is offline.
    defaultOptions: {
      queries: { retry: false, refetchOnWindowFocus: false, networkMode: 'always' },
      mutations: { networkMode: 'always' },
    },
  });
}

function Frame({ account, children }: { account: Account | null; children: ReactNode }): ReactNode {
  useHistoryReturns();
  const connected = useLiveUpdates();
  const refusal = useContextRefusal(connected);
  return (
    <div className="flex h-dvh flex-col">
      <TabTitle />
      <header>
        <a href="#main" className="fixed top-2 left-2 z-50 card px-3 py-2 not-focus:sr-only">
          Skip to the content
        </a>
        <Header connected={connected} account={account} />
        {!refusal && <Banners connected={connected} signedIn={account !== null} />}
      </header>
      <main id="main" tabIndex={-1} className="relative min-h-0 flex-1 overflow-y-auto outline-none">
        <ScreenGate refusal={refusal}>{children}</ScreenGate>
      </main>
      <Toasts />
    </div>
  );
}

interface ShellProps {
  theme: Theme;
  account: Account | null;
  /** The context that the server was started with. Null for files. */
  homeContext: string | null;
  children: ReactNode;
}

export function Shell({ theme, account, homeContext, children }: ShellProps): ReactNode {
  const [client] = useState(newQueryClient);
  return (
    <QueryClientProvider client={client}>
      <NuqsAdapter>
        <TabContextProvider home={homeContext}>
          <ThemeProvider initial={theme}>
            <ChangeCommandsProvider>
              <BulkProvider>
                <PaletteProvider>
                  <Frame account={account}>{children}</Frame>
                </PaletteProvider>
              </BulkProvider>
            </ChangeCommandsProvider>
          </ThemeProvider>
        </TabContextProvider>
      </NuqsAdapter>
    </QueryClientProvider>
  );
}
