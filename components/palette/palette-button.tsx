import { Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { useOpenPalette } from './palette-provider';

export function PaletteButton(): ReactNode {
  const openPalette = useOpenPalette();
  return (
    <Button
      variant="quiet"
      icon={Search}
      aria-label="Command palette"
      aria-keyshortcuts="Control+K Meta+K"
      title="Command palette (Ctrl-K or ⌘K)"
      className="max-sm:hidden"
      onClick={() => openPalette('everything')}
    />
  );
}
