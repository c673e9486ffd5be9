import type { Judgement, Label } from '../../e2e/accuracy/judge';
import { markdownTable } from '../markdown-table';

export interface Result extends Judgement {
  name: string;
  label: Label;
  /** What came of pressing its button. */
  outcome?: string;
}

export type Sets = [name: string, results: Result[]][];

function wanted({ causes, reason, root, undecidable }: Label): string {
  const cause = causes.join(' or ') + (reason ? `: ${reason}` : '') + (undecidable ? ' (undecidable)' : '');
  return [cause, root && `root ${root}`].filter(Boolean).join('; ') || 'no verdict';
}

function markOf({ right, wronglyConfirmed, uselessButton }: Result): string {
  return wronglyConfirmed ? 'WRONGLY CONFIRMED' : uselessButton ? 'USELESS BUTTON' : right ? 'right' : 'WRONG';
}

export function caseTable(results: Result[]): string {
  const rows = results.map((result) => [
    result.name,
    wanted(result.label),
    result.said,
    result.outcome ?? '',
    markOf(result),
  ]);
  return markdownTable(['Case', 'Label', 'Verdict', 'Outcome', 'Judged'], rows);
}

export function scoreTable(sets: Sets): string {
  const rows = sets.map(([name, results]) => {
    const count = (fits: (result: Result) => unknown): number => results.filter(fits).length;
    const share = (of: (result: Result) => unknown): string =>
      count(of) > 0 ? `${count((result) => of(result) && result.right)} of ${count(of)}` : '';
    return [
      name,
      share(({ label }) => !label.undecidable),
      share(({ label }) => label.undecidable),
      count(({ wronglyConfirmed }) => wronglyConfirmed),
      count(({ uselessButton }) => uselessButton),
      count(({ vainTrial }) => vainTrial),
    ];
  });
  return markdownTable(
    ['Set', 'Right', 'Undecidable, right', 'Wrongly confirmed', 'Useless buttons', 'Trials in vain'],
    rows,
  );
}
