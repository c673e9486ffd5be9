import type { ReactNode } from 'react';
import type { Question } from '@/lib/model/api/git';

export function QuestionField({
  question: { id, text, options, answer },
  disabled,
  onAnswer,
}: {
  question: Question;
  disabled: boolean;
  onAnswer(option: string): void;
}): ReactNode {
  return (
    <fieldset disabled={disabled} className="flex min-w-0 flex-col gap-1">
      <legend className="mb-1 font-medium wrap-anywhere">{text}</legend>
      {options.map((option) => (
        <label
          key={option}
          className="flex cursor-pointer items-start gap-2 rounded-md border border-edge px-3 py-1.5 has-checked:border-accent"
        >
          <input
            type="radio"
            name={id}
            checked={option === answer}
            className="mt-0.5 size-4 shrink-0 accent-accent"
            onChange={() => onAnswer(option)}
          />
          <span className="min-w-0 wrap-anywhere">{option}</span>
        </label>
      ))}
    </fieldset>
  );
}
