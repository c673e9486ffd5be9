'use client';

import { Layers } from 'lucide-react';
import { parseAsNativeArrayOf, parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { useContexts } from '../api/context-queries';
import { useTabContext } from '../context/tab-context';
import { EmptyState } from '../ui/empty-state';
import { LoadError } from '../ui/load-error';
import { Page } from '../ui/page';
import { Skeleton } from '../ui/skeleton';
import { ClusterSection } from './cluster-section';
import { OverviewBadge } from './overview-badge';

function ContextChoice({ chosen, onChange }: { chosen: string[]; onChange(chosen: string[]): void }): ReactNode {
  const { data, error, refetch } = useContexts();
  if (!data)
    return error ? <LoadError error={error} onRetry={refetch} /> : <Skeleton rows={1} label="Loading contexts" />;
  // A link may name a context that is not offered, and the user must be able to deselect it.
  const names = [...new Set([...data.contexts.map(({ name }) => name), ...chosen])];
  return (
    <fieldset className="flex max-h-40 min-w-0 flex-wrap gap-2 overflow-y-auto">
      <legend className="sr-only">Contexts to show</legend>
      {names.map((name) => (
        <label
          key={name}
          className="flex min-h-8 cursor-pointer items-center gap-2 rounded-md border bg-surface px-2.5 wrap-anywhere has-checked:border-accent"
        >
          <input
            type="checkbox"
            checked={chosen.includes(name)}
            className="size-4 shrink-0 cursor-pointer accent-accent"
            onChange={({ target }) =>
              onChange(target.checked ? [...chosen, name] : chosen.filter((each) => each !== name))
            }
          />
          {name}
          {chosen.includes(name) && <OverviewBadge context={name} />}
        </label>
      ))}
    </fieldset>
  );
}

export function ClustersScreen(): ReactNode {
  const own = useTabContext();
  const [shown, setShown] = useQueryState('show', parseAsNativeArrayOf(parseAsString));
  // Without the parameter the tab's context is shown, so an empty selection is stored as an empty name.
  const chosen = [...new Set(shown.length === 0 && own ? [own] : shown)].filter(Boolean);
  return (
    <Page title="All clusters" subtitle="Failing containers in the contexts that you select.">
      <ContextChoice chosen={chosen} onChange={(names) => setShown(names.length > 0 ? names : [''])} />
      {chosen.map((context) => (
        <ClusterSection key={context} context={context} />
      ))}
      {chosen.length === 0 && (
        <EmptyState icon={Layers} title="Choose the contexts to watch">
          Probedeck connects to each context that you select. The URL stores your selection, so you can bookmark it.
        </EmptyState>
      )}
    </Page>
  );
}
