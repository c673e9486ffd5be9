'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { useState, type CSSProperties, type ReactNode } from 'react';
import { Toaster } from 'sonner';
import type { Account } from '@/lib/model/people';
import { useLiveUpdates } from '../api/use-live-updates';
import { BulkProvider } from '../bulk/bulk-button';
import { ChangeActionsProvider } from '../changes/change-actions';
import { Banners } from './banners';
import { Header } from './header';
import { RightsGate } from './rights-gate';
import type { Theme } from './theme';

const TOAST_COLOURS = {
  '--normal-bg': 'var(--color-surface)',
  '--normal-text': 'var(--color-ink)',
  '--normal-border': 'var(--color-edge)',
  fontFamily: 'inherit',
} as CSSProperties;

function newQueryClient(): QueryClient {
  return new QueryClient({
    // The event stream says when to fetch again, and the server is there whether or not the network is.
    defaultOptions: {
      queries: { retry: false, refetchOnWindowFocus: false, networkMode: 'always' },
      mutations: { networkMode: 'always' },
    },
  });
}

interface ShellProps {
  theme: Theme;
  account: Account | null;
  children: ReactNode;
}

function Frame({ theme, account, children }: ShellProps): ReactNode {
  const connected = useLiveUpdates();
  return (
    <div className="flex h-dvh flex-col">
      <header>
        <a href="#main" className="fixed top-2 left-2 z-50 card px-3 py-2 not-focus:sr-only">
          Skip to the content
        </a>
        <Header connected={connected} theme={theme} account={account} />
        <Banners connected={connected} signedIn={account !== null} />
      </header>
      <main id="main" tabIndex={-1} className="relative min-h-0 flex-1 overflow-y-auto outline-none">
        <RightsGate>{children}</RightsGate>
      </main>
    </div>
  );
}

export function Shell({ theme, account, children }: ShellProps): ReactNode {
  const [client] = useState(newQueryClient);
  return (
    <QueryClientProvider client={client}>
      <NuqsAdapter>
        <ChangeActionsProvider>
          <BulkProvider>
            <Frame theme={theme} account={account}>
              {children}
            </Frame>
          </BulkProvider>
        </ChangeActionsProvider>
      </NuqsAdapter>
      <Toaster
        closeButton
        style={TOAST_COLOURS}
        toastOptions={{ classNames: { description: 'text-muted!', closeButton: 'bg-surface! text-ink! border-edge!' } }}
      />
    </QueryClientProvider>
  );
}
