import { EyeOff, ShieldQuestionMark } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStatus } from '../api/queries';
import { usePermissionsError } from '../api/use-permissions-error';
import { EmptyState } from '../ui/empty-state';
import { Page } from '../ui/page';

/** Replaces every screen while the user can view nothing, because an empty screen would look healthy. */
export function PermissionsGate({ children }: { children: ReactNode }): ReactNode {
  const { data } = useStatus();
  const unknown = usePermissionsError();
  const reason = unknown ?? data?.forbidden;
  if (!reason) return children;
  return (
    <Page title="No access">
      <EmptyState
        icon={unknown ? ShieldQuestionMark : EyeOff}
        title={unknown ? 'Your permissions cannot be checked' : 'You do not have permission to view any containers'}
      >
        <p role="alert">{reason}</p>
        <p>This page updates automatically when that changes.</p>
      </EmptyState>
    </Page>
  );
}
