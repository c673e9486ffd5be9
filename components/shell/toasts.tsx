import type { CSSProperties, ReactNode } from 'react';
import { Toaster } from 'sonner';

const GAP = 8;

const STYLE = {
  '--normal-bg': 'var(--color-surface)',
  '--normal-text': 'var(--color-ink)',
  '--normal-border': 'var(--color-edge)',
  '--width': 'min(48rem, 100vw - 2rem)',
  fontFamily: 'inherit',
  position: 'relative',
  height: `calc(var(--front-toast-height) + ${2 * GAP}px)`,
} as CSSProperties;

const CLASS_NAMES = {
  // A dialog reaches down into their row. One with an action waits for it to close, and any other can be closed.
  toast: 'pointer-events-auto py-2.5! has-data-action:in-data-scroll-locked:invisible',
  content: 'flex-1',
  description: 'text-muted!',
  closeButton: 'bg-surface! text-ink! border-edge!',
};

/** They take a row of their own below the screen, so that they cover none of its buttons. */
export function Toasts(): ReactNode {
  return (
    <div className="overflow-x-clip has-data-sonner-toast:border-t has-data-sonner-toast:bg-sunken">
      <Toaster
        position="bottom-center"
        closeButton
        offset={GAP}
        mobileOffset={{ bottom: GAP }}
        style={STYLE}
        toastOptions={{ classNames: CLASS_NAMES }}
      />
    </div>
  );
}
