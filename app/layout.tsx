import { GeistMono } from 'geist/font/mono';
import { GeistSans } from 'geist/font/sans';
import type { Metadata } from 'next';
import { cookies, headers } from 'next/headers';
import type { ReactNode } from 'react';
import { Shell } from '@/components/shell/shell';
import { readTheme, THEME_COOKIE } from '@/components/shell/theme';
import { accountOf } from '@/server/session';
import { getRuntime } from '@/server/runtime';
import './globals.css';

export const metadata: Metadata = { icons: '/icon.svg' };

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = readTheme((await cookies()).get(THEME_COOKIE)?.value);
  const account = await accountOf(await headers());
  return (
    <html lang="en" data-theme={theme} className={`${GeistSans.variable} ${GeistMono.variable}`}>
      <body className="bg-page font-sans text-sm text-ink antialiased">
        <Shell theme={theme} account={account} homeContext={getRuntime().engines.home.context}>
          {children}
        </Shell>
      </body>
    </html>
  );
}
