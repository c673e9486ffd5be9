import type { ReactNode } from 'react';
import { useReverts } from '../api/queries';
import { ChangeList } from '../changes/change-list';
import { Section } from '../ui/section';

/** Above the troubles, since the loop that such a change ended is about to come back. */
export function Reverts({ namespace }: { namespace: string | null }): ReactNode {
  const changes = useReverts().data?.changes.filter(({ target }) => !namespace || target.namespace === namespace) ?? [];
  if (changes.length === 0) return null;
  return (
    <Section
      title="Taken back"
      aside="Something else writes to these. Each stays here for a day, or until it is changed again."
    >
      <ChangeList changes={changes} />
    </Section>
  );
}
