import { LogIn } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';

/** Reloading the page leads through sign-in and back to this address. */
export function SessionEnded(): ReactNode {
  return (
    <Notice banner role="alert" tone="bad" icon={LogIn}>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
        <p>
          <strong>Your session has ended.</strong> This page is out of date.
        </p>
        <Button small variant="primary" onClick={() => location.reload()}>
          Sign in again
        </Button>
      </div>
    </Notice>
  );
}
