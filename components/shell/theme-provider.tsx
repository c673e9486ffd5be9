import { Monitor, Moon, Sun } from 'lucide-react';
import { createContext, use, useState, type ReactNode } from 'react';
import { THEME_COOKIE, type Theme } from './theme';

export const THEME_ICONS = { system: Monitor, light: Sun, dark: Moon };
const YEAR_SECONDS = 365 * 86400;

type ThemeState = [theme: Theme, choose: (theme: Theme) => void];

const Context = createContext<ThemeState | null>(null);

export function useTheme(): ThemeState {
  const state = use(Context);
  if (!state) throw new Error('ThemeProvider is missing');
  return state;
}

function saveTheme(theme: Theme): Theme {
  document.documentElement.dataset.theme = theme;
  document.cookie = `${THEME_COOKIE}=${theme}; Path=/; Max-Age=${YEAR_SECONDS}; SameSite=Lax`;
  return theme;
}

export function ThemeProvider({ initial, children }: { initial: Theme; children: ReactNode }): ReactNode {
  const [theme, setTheme] = useState(initial);
  return <Context value={[theme, (chosen) => setTheme(saveTheme(chosen))]}>{children}</Context>;
}
