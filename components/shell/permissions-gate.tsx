import { EyeOff, ShieldQuestionMark } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStatus } from '../api/queries';
import { usePermissionsError } from '../api/use-permissions-error';
import { EmptyState } from '../ui/empty-state';
import { Page } from '../ui/page';

/** Stands in for every screen while a person is shown nothing, since an empty one would read as "all is well". */
export function PermissionsGate({ children }: { children: ReactNode }): ReactNode {
  const { data } = useStatus();
  const unknown = usePermissionsError();
  const reason = unknown ?? data?.forbidden;
  if (!reason) return children;
  return (
    <Page title="No access">
      <EmptyState
        icon={unknown ? ShieldQuestionMark : EyeOff}
        title={unknown ? 'Your rights cannot be checked' : 'There is no container that you may see'}
      >
        <p role="alert">{reason}</p>
        <p>This page fills in by itself once that changes.</p>
      </EmptyState>
    </Page>
  );
}
