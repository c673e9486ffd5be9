import { ArrowRight, Box, Layers, Server, type LucideIcon } from 'lucide-react';
import { useQuery } from '@tanstack/react-query';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { formatNamespace } from '@/lib/model/files/location';
import { useContexts } from '../api/context-queries';
import { containersQuery } from '../api/queries';
import { useNavigate } from '../context/link';
import { ContextBadges } from '../context/context-badges';
import { useTabContext } from '../context/tab-context';
import { ALL_CLUSTERS, pageAt, SCREENS } from '../shell/screens';
import { THEMES } from '../shell/theme';
import { THEME_ICONS, useTheme } from '../shell/theme-provider';
import { TroubleBadge } from '../triage/trouble-badge';
import { useDebounced } from '../ui/use-debounced';

const CONTAINERS_SHOWN = 8;

export interface PaletteCommand {
  id: string;
  label: string;
  icon: LucideIcon;
  aside?: ReactNode;
  run(): void;
}

export function useScreenCommands(): PaletteCommand[] {
  const navigate = useNavigate();
  return SCREENS.map(({ path, title }) => ({ id: path, label: title, icon: ArrowRight, run: () => navigate(path) }));
}

/** A switch stays on the same screen, and drops its filters and the ids in its path. */
export function useContextCommands(): PaletteCommand[] {
  const navigate = useNavigate();
  const own = useTabContext();
  const screen = pageAt(usePathname()).screen ?? '/';
  const contexts = useContexts().data?.contexts ?? [];
  if (contexts.every(({ name }) => name === own)) return [];
  const switches = contexts.map((context) => ({
    id: `context ${context.name}`,
    label: context.name,
    icon: Server,
    aside: (
      <>
        {context.name === own ? 'This tab' : context.connected && 'Connected'}
        <ContextBadges {...context} />
      </>
    ),
    run: () => context.name === own || navigate(screen, context.name),
  }));
  const { path, title } = ALL_CLUSTERS;
  return [...switches, { id: path, label: title, icon: Layers, run: () => navigate(path) }];
}

export function useThemeCommands(): PaletteCommand[] {
  const [current, choose] = useTheme();
  return THEMES.map((theme) => ({
    id: `theme ${theme}`,
    label: `Theme: ${theme}`,
    icon: THEME_ICONS[theme],
    aside: theme === current && 'In use',
    run: () => choose(theme),
  }));
}

/** Empty until the results match the typed text, so that Enter cannot open a result of an earlier search. */
export function useContainerCommands(words: string): { commands: PaletteCommand[]; note: string | null } {
  const navigate = useNavigate();
  const q = useDebounced(words, 150);
  const { data, error } = useQuery({
    ...containersQuery({ q, sort: 'harm', limit: CONTAINERS_SHOWN }),
    enabled: q !== '',
  });
  if (words === '') return { commands: [], note: null };
  if (q !== words || !data) return { commands: [], note: error?.message ?? 'Searching…' };
  const commands = data.containers.map(({ id, workload, name, namespace, file, trouble }) => ({
    id,
    label: `${workload.name} / ${name}`,
    icon: Box,
    aside: (
      <>
        {formatNamespace({ namespace, file })}
        {trouble && <TroubleBadge trouble={trouble} />}
      </>
    ),
    run: () => navigate(`/containers/${id}`),
  }));
  return { commands, note: null };
}
