import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { useTabContext } from '../context/tab-context';
import { ALL_CLUSTERS, pageAt } from './screens';

/** The context comes first, since a narrow tab shows no more. */
export function TabTitle(): ReactNode {
  const path = usePathname();
  const context = useTabContext();
  const parts = [path !== ALL_CLUSTERS.path && context, pageAt(path).title, 'Probedeck'];
  return <title>{parts.filter(Boolean).join(' · ')}</title>;
}
