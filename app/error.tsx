'use client';

import type { ReactNode } from 'react';
import { LoadError } from '@/components/ui/load-error';
import { Page } from '@/components/ui/page';

export default function ErrorPage({ error, reset }: { error: Error; reset(): void }): ReactNode {
  return (
    <Page title="This page could not be displayed">
      <LoadError error={error} onRetry={reset} />
    </Page>
  );
}
