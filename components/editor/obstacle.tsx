import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { DryRun } from './use-dry-run';

interface EditState {
  conflict: boolean;
  invalid: boolean;
  unchanged: boolean;
  dryRun: DryRun;
}

/** Why the edit cannot be applied yet, or null if it can. */
export function obstacleOf({ conflict, invalid, unchanged, dryRun }: EditState): string | null {
  if (conflict) return 'Resolve the conflict first.';
  if (invalid) return 'Correct the marked fields first.';
  if (unchanged) return 'Change a setting first.';
  if (dryRun.error) return dryRun.error.message;
  return dryRun.pending || !dryRun.change ? 'Wait for the dry run to finish.' : null;
}

/** For the footer: on a narrow screen, where the preview is out of sight, and on any once Enter was `refused`. */
export function ObstacleNote({ obstacle, refused }: { obstacle: string | null; refused: boolean }): ReactNode {
  return (
    <p className={clsx('line-clamp-3 min-h-4 w-full text-xs wrap-anywhere text-muted', !refused && 'md:hidden')}>
      {refused && (
        <span role="status" className="font-medium text-warn">
          Not applied yet.{' '}
        </span>
      )}
      {obstacle}
    </p>
  );
}
