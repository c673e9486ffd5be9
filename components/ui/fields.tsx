import clsx from 'clsx';
import { useId, type ComponentProps, type ReactNode } from 'react';

export const CONTROL_CLASSES =
  'min-h-8 min-w-0 rounded-md border border-edge bg-surface px-2 placeholder:text-muted disabled:bg-sunken aria-invalid:border-bad';

interface TextFieldProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string;
  value: string;
  problem?: string;
  hint?: string;
  onChange(value: string): void;
}

export function TextField({ label, problem, hint, onChange, className, ...rest }: TextFieldProps): ReactNode {
  const id = useId();
  const note = problem ?? hint;
  return (
    <div className={clsx('flex min-w-0 flex-col gap-1', className)}>
      <label htmlFor={id} className="text-xs font-medium text-muted">
        {label}
      </label>
      <input
        id={id}
        autoComplete="off"
        spellCheck={false}
        aria-invalid={problem !== undefined}
        aria-describedby={`${id}-note`}
        className={clsx(CONTROL_CLASSES, 'font-mono')}
        onChange={(event) => onChange(event.target.value)}
        {...rest}
      />
      <p
        id={`${id}-note`}
        aria-live="polite"
        className={clsx('text-xs empty:hidden', problem ? 'text-bad' : 'text-warn')}
      >
        {note}
      </p>
    </div>
  );
}

interface SelectProps<Value extends string> {
  label: string;
  value: Value | null;
  options: readonly (readonly [value: Value, text: string])[];
  /** The text of the choice that stands for none, if there is to be one. */
  none?: string;
  onChange(value: Value | null): void;
}

export function Select<Value extends string>({ label, value, options, none, onChange }: SelectProps<Value>): ReactNode {
  // A link may name a value that this cluster does not have, and the user should still see that filter.
  const all = value === null || options.some(([option]) => option === value) ? options : [...options, [value, value]];
  return (
    <select
      aria-label={label}
      value={value ?? ''}
      className={clsx(CONTROL_CLASSES, 'max-w-56 grow sm:grow-0')}
      onChange={(event) => onChange((event.target.value || null) as Value | null)}
    >
      {none && <option value="">{none}</option>}
      {all.map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

/** For a form, where the label is visible and there is always a choice. */
export function LabelledSelect<Value extends string>({
  onChange,
  ...select
}: Omit<SelectProps<Value>, 'none' | 'onChange'> & { onChange(value: Value): void }): ReactNode {
  return (
    <div className="flex flex-col gap-1">
      <span aria-hidden className="text-xs font-medium text-muted">
        {select.label}
      </span>
      <Select {...select} onChange={(value) => value && onChange(value)} />
    </div>
  );
}
