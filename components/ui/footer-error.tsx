import type { ReactNode } from 'react';
import { Notice } from './notice';

/** Why a dialog's action failed, on a row of its own above the buttons. */
export function FooterError({ error }: { error: Error }): ReactNode {
  return (
    <div className="w-full">
      <Notice role="alert" tone="bad">
        {error.message}
      </Notice>
    </div>
  );
}
