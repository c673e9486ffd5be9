import { useSearchParams } from 'next/navigation';
import { createContext, use, useEffect, useLayoutEffect, useState, type ReactNode } from 'react';
import { pinContext } from '../api/client';

const TabContext = createContext<string | null>(null);

/** The kubeconfig context that this tab shows. Null for files. */
export function useTabContext(): string | null {
  return use(TabContext);
}

/** Passing Next's own state makes it ignore this entry. Otherwise it would cancel a navigation in progress. */
function addContextToUrl(context: string): void {
  const url = new URL(location.href);
  url.searchParams.set('context', context);
  history.replaceState(history.state, '', url);
}

/**
 * A document shows one context for as long as it lives. Switching loads a new one, so that no cached response,
 * open dialog or toast's Undo can pass from one cluster to the next.
 */
export function TabContextProvider({ home, children }: { home: string | null; children: ReactNode }): ReactNode {
  const inUrl = useSearchParams().get('context');
  const [context] = useState(inUrl || home);
  // A layout effect runs before the effects that start queries.
  useLayoutEffect(() => pinContext(context), [context]);
  useEffect(() => {
    // The server may have another home context after a restart, so the tab names its own.
    if (!inUrl && context) addContextToUrl(context);
    if (inUrl && inUrl !== context) location.reload();
  }, [inUrl, context]);
  return <TabContext value={context}>{children}</TabContext>;
}
