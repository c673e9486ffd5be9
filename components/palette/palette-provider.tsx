import dynamic from 'next/dynamic';
import { createContext, use, useEffect, useState, type ReactNode } from 'react';
import type { PaletteScope } from './palette';

const Palette = dynamic(() => import('./palette'));

const Open = createContext<(scope: PaletteScope) => void>(() => {
  throw new Error('PaletteProvider is missing');
});

export function useOpenPalette(): (scope: PaletteScope) => void {
  return use(Open);
}

export function PaletteProvider({ children }: { children: ReactNode }): ReactNode {
  const [scope, setScope] = useState<PaletteScope | null>(null);

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      if (event.key !== 'k' || !(event.ctrlKey || event.metaKey) || event.altKey) return;
      event.preventDefault();
      // Navigating away would discard an open editor or confirmation.
      const inDialog = document.querySelector('[role=dialog], [role=alertdialog]') !== null;
      setScope(inDialog ? null : 'everything');
    };
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  }, []);

  return (
    <Open value={setScope}>
      {children}
      {scope && <Palette scope={scope} onClose={() => setScope(null)} />}
    </Open>
  );
}
