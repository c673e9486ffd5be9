import type { ReactNode } from 'react';
import type { FileDiff, ProposalItem } from '@/lib/model/api/git';
import { Badge } from '../../ui/badge';
import { CodeBlock } from '../../ui/code-block';
import { DiffLines } from '../../ui/diff-lines';
import { LoadError } from '../../ui/load-error';
import { LongList } from '../../ui/long-list';
import { Notice } from '../../ui/notice';
import { Skeleton } from '../../ui/skeleton';
import type { Tone } from '../../ui/tone';
import { QuestionField } from './question-field';
import type { ProposalState } from './use-proposal';

const BADGES: Record<ProposalItem['state'], [label: string, Tone]> = {
  ready: ['Not in Git', 'warn'],
  'on-branch': ['On the branch', 'accent'],
  'in-git': ['In Git', 'good'],
  'needs-answer': ['Choose above', 'neutral'],
  'left-out': ['Left out', 'bad'],
};

function Item({ item: { target, state, source, notes, postRenderPatch } }: { item: ProposalItem }): ReactNode {
  const [label, tone] = BADGES[state];
  return (
    <li className="flex flex-col gap-0.5 px-3 py-2 wrap-anywhere">
      <p>
        <Badge tone={tone}>{label}</Badge>{' '}
        <span className="font-medium">
          {target.kind} {target.name}
        </span>
        {target.namespace && ` in ${target.namespace}`}
        {source && (
          <>
            , from <code className="text-xs">{source}</code>
          </>
        )}
      </p>
      {notes.map((note) => (
        <p key={note} className="text-muted">
          {note}
        </p>
      ))}
      {postRenderPatch && (
        <CodeBlock title="Post-render patch" text={postRenderPatch} copyLabel="Copy the post-render patch" />
      )}
    </li>
  );
}

function File({ file: { path, lines } }: { file: FileDiff }): ReactNode {
  return (
    <li className="flex flex-col gap-1 p-3">
      <code className="text-xs font-medium wrap-anywhere">{path}</code>
      <DiffLines
        label={`Diff of ${path}`}
        lines={lines.map((line) =>
          line.startsWith('@@')
            ? { text: line }
            : { text: line.slice(1), added: line[0] === '+', removed: line[0] === '-' },
        )}
      />
    </li>
  );
}

export function ProposalView({ state }: { state: ProposalState }): ReactNode {
  const { proposal, loadError, answers } = state;
  if (loadError) return <LoadError error={loadError} onRetry={state.reload} />;
  if (!proposal) return <Skeleton rows={3} label="Finding the source in the checkout" />;
  const { base, items, questions, warnings, diff, message, next, branch } = proposal;
  return (
    <>
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {questions.map((question) => (
        <QuestionField
          key={question.id}
          question={{ ...question, answer: answers[question.id] ?? question.answer }}
          // Another answer would add a commit, and leave the first in place.
          disabled={branch !== null && next === null && question.answer !== null}
          onAnswer={(option) => state.answer(question.id, option)}
        />
      ))}
      <LongList label="Workloads" items={items}>
        {(item) => <Item key={JSON.stringify(item.target)} item={item} />}
      </LongList>
      {diff.length > 0 && (
        <LongList label="Files" items={diff}>
          {(file) => <File key={file.path} file={file} />}
        </LongList>
      )}
      {next?.commit.allowed && (
        <p className="wrap-anywhere text-muted">
          {branch
            ? 'The commit is added to the same branch.'
            : `The commit goes on a new branch, ${next.branch}, from ${base}.`}{' '}
          Your files, index and current branch stay as they are.
        </p>
      )}
      {next?.patch && !next.commit.allowed && (
        <CodeBlock
          title={`Apply the patch at the top of a checkout of ${branch?.name ?? base}`}
          text={`git apply --unidiff-zero ${next.patch.name}`}
          copyLabel="Copy the command"
        />
      )}
      {message && <CodeBlock title="Commit message" text={message} copyLabel="Copy the commit message" />}
    </>
  );
}
