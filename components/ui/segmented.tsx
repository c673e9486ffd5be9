import { useId, type ReactNode } from 'react';

interface SegmentedProps<Value extends string> {
  label: string;
  value: Value;
  options: readonly (readonly [value: Value, text: string])[];
  onChange(value: Value): void;
}

/** Radio buttons in one row. */
export function Segmented<Value extends string>({ label, value, options, onChange }: SegmentedProps<Value>): ReactNode {
  const name = useId();
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 text-xs font-medium text-muted">{label}</legend>
      <div className="flex h-8 rounded-md border border-edge bg-sunken p-0.5">
        {options.map(([option, text]) => (
          <label
            key={option}
            className="relative grid flex-1 place-items-center rounded px-2 font-medium text-muted outline-offset-2 outline-accent has-checked:bg-accent has-checked:text-on-accent has-focus-visible:outline-2"
          >
            <input
              type="radio"
              name={name}
              checked={option === value}
              className="absolute inset-0 cursor-pointer opacity-0"
              onChange={() => onChange(option)}
            />
            {text}
          </label>
        ))}
      </div>
    </fieldset>
  );
}
