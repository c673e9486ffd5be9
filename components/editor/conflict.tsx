import { useState, type ReactNode } from 'react';
import { canonicalJson } from '@/lib/model/collections/json';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { ConflictChoice } from './conflict-choice';
import type { ChooseSide, MergeConflict, MergeSide } from './merge/three-way';

interface ConflictProps<Merged> {
  /** What they changed, such as "this health check". */
  subject: string;
  merge(ask: ChooseSide): Merged;
  onMerged(merged: Merged): void;
  /** Their change. */
  children: ReactNode;
}

/** Use their revision as the React key, so that the choices reset when they make another change. */
export function Conflict<Merged>({ subject, merge, onMerged, children }: ConflictProps<Merged>): ReactNode {
  // Keyed by the conflict's values, because the form stays editable and a choice applies only to those values.
  const [answers, setAnswers] = useState<Record<string, MergeSide>>({});
  const answerTo = (question: MergeConflict): MergeSide | undefined => answers[canonicalJson(question)];
  const questions: MergeConflict[] = [];
  const merged = merge((question) => {
    questions.push(question);
    return answerTo(question) ?? 'theirs';
  });
  return (
    <>
      <Notice role="alert" tone="warn">
        <strong>Conflict.</strong> Someone changed {subject} while you were editing. Your edit has not been applied.{' '}
        {questions.length > 0
          ? 'Choose what to keep where you both changed the same thing.'
          : 'Both edits can be kept.'}
      </Notice>
      {questions.map((question, index) => (
        <ConflictChoice
          key={index}
          question={question}
          answer={answerTo(question)}
          onAnswer={(side) => setAnswers({ ...answers, [canonicalJson(question)]: side })}
        />
      ))}
      <Button className="self-start" disabled={!questions.every(answerTo)} onClick={() => onMerged(merged)}>
        Merge my edit with theirs
      </Button>
      <div className="flex flex-col gap-1">
        <h3 className="text-xs font-medium text-muted">Their change</h3>
        {children}
      </div>
    </>
  );
}
