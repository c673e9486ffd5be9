import { loadBuildFile } from './next-app';
import type { Handler } from './route';

interface RoutesManifest {
  staticRoutes: { page: string; regex: string }[];
  dynamicRoutes: { page: string; regex: string }[];
}

type RouteFile = Partial<Record<string, Handler>>;

/** Resolves to null for a request that no route file handles: one for a page or an asset. */
export type Router = (request: Request) => Promise<Response | null>;

/**
 * Calls the handlers in `app/…/route.ts`, at the paths that Next's build gave them. Next's own dispatch takes several
 * turns of the event loop for each request, and on a large cluster every turn waits behind background work.
 */
export async function routeFiles(): Promise<Router> {
  const { staticRoutes, dynamicRoutes } = loadBuildFile<RoutesManifest>('routes-manifest.json');
  const entries = loadBuildFile<Record<string, string>>('app-path-routes-manifest.json');
  const routes = await Promise.all(
    [...staticRoutes, ...dynamicRoutes]
      .filter(({ page }) => `${page}/route` in entries)
      .map(async ({ page, regex }) => ({
        pattern: new RegExp(regex),
        // esbuild bundles every file that this import could name.
        file: (await import(`../app/${page.slice(1)}/route.ts`)) as RouteFile,
      })),
  );

  return async (request) => {
    const { pathname } = new URL(request.url);
    const route = routes.find(({ pattern }) => pattern.test(pathname));
    if (!route) return null;
    const { file, pattern } = route;
    const handler = file[request.method === 'HEAD' ? 'GET' : request.method];
    if (!handler) return new Response(null, { status: 405, headers: { Allow: Object.keys(file).join(', ') } });
    const id = decodeURIComponent(pattern.exec(pathname)?.[1] ?? '');
    return handler(request, { params: Promise.resolve({ id }) });
  };
}
