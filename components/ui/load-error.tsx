import { CircleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button';
import { EmptyState } from './empty-state';

export function LoadError({ error, onRetry }: { error: Error; onRetry(): unknown }): ReactNode {
  return (
    <EmptyState icon={CircleAlert} title="Could not load the data">
      <p>{error.message}</p>
      <Button onClick={() => onRetry()}>Try again</Button>
    </EmptyState>
  );
}
