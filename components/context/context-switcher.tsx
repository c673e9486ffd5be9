import { ChevronsUpDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { useOtherContexts } from '../api/context-queries';
import { useOpenPalette } from '../palette/palette-provider';

/** The source's name, which is a button where there is another context to go to. */
export function ContextSwitcher({ name, user }: { name: string; user?: string | null }): ReactNode {
  const openPalette = useOpenPalette();
  const whole = user ? `${name} as ${user}` : name;
  const text = (
    <span className="max-w-full truncate sm:max-w-md" title={whole}>
      <span className="font-medium">{name}</span>
      {user && <span className="text-muted"> as {user}</span>}
    </span>
  );
  if (useOtherContexts().length === 0) return text;
  return (
    <button
      type="button"
      aria-haspopup="dialog"
      aria-label={`${whole}. Switch context`}
      className="flex h-8 min-w-0 cursor-pointer items-center gap-1.5 rounded-md border px-2 hover:bg-sunken"
      onClick={() => openPalette('contexts')}
    >
      {text}
      <ChevronsUpDown aria-hidden className="size-3.5 shrink-0 text-muted" />
    </button>
  );
}
