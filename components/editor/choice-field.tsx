import type { ReactNode } from 'react';
import { Segmented } from '../ui/segmented';

interface ChoiceFieldProps {
  label: string;
  value: string;
  choices: readonly string[];
  problem: string | undefined;
  onChange(value: string): void;
}

export function ChoiceField({ choices, problem, ...rest }: ChoiceFieldProps): ReactNode {
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <Segmented options={choices.map((each): [string, string] => [each, each])} {...rest} />
      <p aria-live="polite" className="text-xs text-bad empty:hidden">
        {problem}
      </p>
    </div>
  );
}
