export const THEMES = ['system', 'light', 'dark'] as const;
export type Theme = (typeof THEMES)[number];

/** A cookie, so that the server can send the first paint in the right colours. */
export const THEME_COOKIE = 'probedeck-theme';

export function readTheme(value: string | undefined): Theme {
  return THEMES.find((theme) => theme === value) ?? 'system';
}

export function nextTheme(theme: Theme): Theme {
  return readTheme(THEMES[THEMES.indexOf(theme) + 1]);
}
