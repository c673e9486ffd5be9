import { ServerOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useOtherContexts } from '../api/context-queries';
import { useOpenPalette } from '../palette/palette-provider';
import { Button } from '../ui/button';
import { EmptyState } from '../ui/empty-state';
import { Page } from '../ui/page';

/** In place of any screen, when the tab's context is unknown, broken, or over the connection limit. */
export function ContextRefused({ reason }: { reason: string }): ReactNode {
  const openPalette = useOpenPalette();
  const hasOthers = useOtherContexts().length > 0;
  return (
    <Page title="Not connected">
      <EmptyState icon={ServerOff} title="This context cannot be shown">
        <p role="alert">{reason}</p>
        {hasOthers ? (
          <Button onClick={() => openPalette('contexts')}>Choose another context</Button>
        ) : (
          // eslint-disable-next-line @next/next/no-html-link-for-pages -- only a new document leaves the context
          <a href="/" className="link">
            Go to the home page
          </a>
        )}
      </EmptyState>
    </Page>
  );
}
