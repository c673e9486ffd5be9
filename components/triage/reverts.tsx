import type { ReactNode } from 'react';
import { useReverts } from '../api/queries';
import { ChangeList } from '../changes/change-list';
import { Section } from '../ui/section';

/** Shown above the failing containers, because the failure that a reverted change fixed is likely to return. */
export function Reverts({ namespace }: { namespace: string | null }): ReactNode {
  const changes = useReverts().data?.changes.filter(({ target }) => !namespace || target.namespace === namespace) ?? [];
  if (changes.length === 0) return null;
  return (
    <Section
      title="Reverted changes"
      aside="Something else overwrote these changes. Each is listed for a day, or until its container is changed again."
    >
      <ChangeList changes={changes} />
    </Section>
  );
}
