export const SCREENS = [
  { path: '/', title: 'Triage' },
  { path: '/containers', title: 'Containers' },
  { path: '/audit', title: 'Audit' },
  { path: '/tune', title: 'Tune' },
  { path: '/changes', title: 'Changes' },
] as const;

export const ALL_CLUSTERS = { path: '/clusters', title: 'All clusters' } as const;

/** The pages that belong to a screen, by path prefix. */
const INNER_PAGES = [
  { prefix: ALL_CLUSTERS.path, title: ALL_CLUSTERS.title, screen: '/' },
  { prefix: '/containers/', title: 'Container', screen: '/containers' },
  { prefix: '/health-checks/', title: 'Health check', screen: '/containers' },
  { prefix: '/batches/', title: 'Batch', screen: '/changes' },
];

/** What the page at a path is called, and the path of the screen that it belongs to. */
export function pageAt(path: string): { title: string; screen: string | null } {
  const screen = SCREENS.find((each) => each.path === path);
  if (screen) return { title: screen.title, screen: path };
  return INNER_PAGES.find(({ prefix }) => path.startsWith(prefix)) ?? { title: 'Not found', screen: null };
}
