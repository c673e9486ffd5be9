import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { ContextRefused } from '../context/context-refused';
import { PermissionsGate } from './permissions-gate';
import { ALL_CLUSTERS } from './screens';

/** Says why the tab's context cannot be shown, in place of any screen that needs it. */
export function ScreenGate({ refusal, children }: { refusal: string | null; children: ReactNode }): ReactNode {
  if (usePathname() === ALL_CLUSTERS.path) return children;
  return refusal ? <ContextRefused reason={refusal} /> : <PermissionsGate>{children}</PermissionsGate>;
}
