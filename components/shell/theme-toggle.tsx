import { Monitor, Moon, Sun } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '../ui/button';
import { nextTheme, THEME_COOKIE, type Theme } from './theme';

const ICONS = { system: Monitor, light: Sun, dark: Moon };
const YEAR_SECONDS = 365 * 86400;

function keep(theme: Theme): Theme {
  document.documentElement.dataset.theme = theme;
  document.cookie = `${THEME_COOKIE}=${theme}; Path=/; Max-Age=${YEAR_SECONDS}; SameSite=Lax`;
  return theme;
}

export function ThemeToggle({ initial }: { initial: Theme }): ReactNode {
  const [theme, setTheme] = useState(initial);
  const label = `Theme: ${theme}. Switch to ${nextTheme(theme)}`;
  return (
    <Button
      variant="quiet"
      icon={ICONS[theme]}
      aria-label={label}
      title={label}
      onClick={() => setTheme(keep(nextTheme(theme)))}
    />
  );
}
