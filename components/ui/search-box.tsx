import clsx from 'clsx';
import { Search } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { CONTROL_CLASSES } from './fields';

interface SearchBoxProps {
  value: string;
  /** What can be searched for. */
  hint?: string;
  onChange(value: string): void;
}

export function SearchBox({ value, hint = 'Name, namespace or image', onChange }: SearchBoxProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const focusOnSlash = (event: KeyboardEvent): void => {
      if (event.key !== '/' || (event.target instanceof HTMLInputElement && event.target.type !== 'checkbox')) return;
      event.preventDefault();
      input.current?.focus();
    };
    document.addEventListener('keydown', focusOnSlash);
    return () => document.removeEventListener('keydown', focusOnSlash);
  }, []);
  return (
    <div className="relative w-full sm:w-72">
      <Search aria-hidden className="absolute top-2 left-2 size-4 text-muted" />
      <input
        ref={input}
        type="search"
        aria-label="Search"
        aria-keyshortcuts="/"
        placeholder={hint}
        maxLength={200}
        value={value}
        className={clsx(CONTROL_CLASSES, 'peer w-full pl-8')}
        onChange={(event) => onChange(event.target.value)}
      />
      <kbd
        aria-hidden
        className="pointer-events-none absolute top-1.5 right-2 hidden rounded border px-1.5 text-xs leading-4.5 text-muted sm:peer-placeholder-shown:block"
      >
        /
      </kbd>
    </div>
  );
}
