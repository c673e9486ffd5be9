import clsx from 'clsx';
import { Dialog as Radix } from 'radix-ui';
import { useState, type ReactNode } from 'react';

interface DialogProps {
  title: string;
  description: ReactNode;
  /** An alert asks a question, and is narrow. */
  alert?: boolean;
  footer: ReactNode;
  onClose(): void;
  children: ReactNode;
}

/** A click beside it does not close it, since that would throw away what was typed. */
export function Dialog({ title, description, alert, footer, onClose, children }: DialogProps): ReactNode {
  // Radix restores focus only to its own Trigger, which is not used here.
  const [opener] = useState(() => globalThis.document?.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 flex items-start justify-center bg-scrim p-2 sm:p-[6vh]">
          <Radix.Content
            role={alert ? 'alertdialog' : 'dialog'}
            className={clsx(
              'flex max-h-full w-full flex-col card shadow-2xl',
              alert ? 'mt-[12vh] max-w-lg' : 'max-w-5xl',
            )}
            onInteractOutside={(event) => event.preventDefault()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          >
            <div className="border-b px-4 py-3 sm:px-5">
              <Radix.Title className="text-base font-semibold">{title}</Radix.Title>
              <Radix.Description className="wrap-anywhere text-muted">{description}</Radix.Description>
            </div>
            <div className="flex min-h-0 flex-col gap-3 overflow-y-auto p-4 sm:px-5">{children}</div>
            <div className="flex flex-wrap items-center justify-end gap-2 border-t px-4 py-3 sm:px-5">{footer}</div>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}
