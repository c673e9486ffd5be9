import { useId, type ReactNode } from 'react';
import type { MergeConflict, MergeSide } from './merge/three-way';

const SIDES = [
  ['theirs', 'Theirs'],
  ['mine', 'Mine'],
] as const;

interface ConflictChoiceProps {
  question: MergeConflict;
  answer: MergeSide | undefined;
  onAnswer(side: MergeSide): void;
}

export function ConflictChoice({ question, answer, onAnswer }: ConflictChoiceProps): ReactNode {
  const name = useId();
  return (
    <fieldset className="flex min-w-0 flex-col gap-1">
      <legend className="mb-1 text-xs font-medium wrap-anywhere text-muted">{question.subject}</legend>
      {SIDES.map(([side, label]) => (
        <label
          key={side}
          className="flex cursor-pointer items-start gap-2 rounded-md border border-edge px-3 py-1.5 has-checked:border-accent"
        >
          <input
            type="radio"
            name={name}
            checked={side === answer}
            className="mt-0.5 size-4 shrink-0 accent-accent"
            onChange={() => onAnswer(side)}
          />
          <span className="w-12 shrink-0 font-medium">{label}</span>
          {question[side] === null ? (
            <span className="text-muted">Removed</span>
          ) : (
            <code className="min-w-0 text-xs/5 wrap-anywhere whitespace-pre-wrap">{question[side]}</code>
          )}
        </label>
      ))}
    </fieldset>
  );
}
