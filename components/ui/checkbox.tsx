import type { ReactNode } from 'react';

interface CheckboxProps {
  label: string;
  /** "mixed" means that only some items are selected. */
  checked: boolean | 'mixed';
  onChange(checked: boolean): void;
}

export function Checkbox({ label, checked, onChange }: CheckboxProps): ReactNode {
  return (
    <label className="-m-1 grid size-6 shrink-0 cursor-pointer place-items-center">
      <input
        ref={(input) => void (input && (input.indeterminate = checked === 'mixed'))}
        type="checkbox"
        aria-label={label}
        checked={checked === true}
        className="size-4 cursor-pointer accent-accent"
        onChange={() => onChange(checked === false)}
      />
    </label>
  );
}
