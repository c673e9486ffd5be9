import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { nextTheme } from './theme';
import { THEME_ICONS, useTheme } from './theme-provider';

export function ThemeToggle(): ReactNode {
  const [theme, choose] = useTheme();
  const label = `Theme: ${theme}. Switch to ${nextTheme(theme)}`;
  return (
    <Button
      variant="quiet"
      icon={THEME_ICONS[theme]}
      aria-label={label}
      title={label}
      onClick={() => choose(nextTheme(theme))}
    />
  );
}
