import { GeistMono } from 'geist/font/mono';
import { GeistSans } from 'geist/font/sans';
import type { Metadata } from 'next';
import { cookies } from 'next/headers';
import type { ReactNode } from 'react';
import { Shell } from '@/components/shell/shell';
import { readTheme, THEME_COOKIE } from '@/components/shell/theme';
import { getCaller, getRuntime } from '@/server/runtime';
import './globals.css';

export const metadata: Metadata = { icons: '/icon.svg' };

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = readTheme((await cookies()).get(THEME_COOKIE)?.value);
  const { identity } = getCaller();
  const { guard, engines } = getRuntime();
  const account = identity && { ...identity, canSignOut: Boolean(guard.signIn?.pages) };
  return (
    <html lang="en" data-theme={theme} className={`${GeistSans.variable} ${GeistMono.variable}`}>
      <body className="bg-page font-sans text-sm text-ink antialiased">
        <Shell theme={theme} account={account} homeContext={engines.home.context}>
          {children}
        </Shell>
      </body>
    </html>
  );
}
