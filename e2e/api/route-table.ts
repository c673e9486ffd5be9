import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { RAISE_TIMEOUT } from './fixtures';

/** Of things in a namespace that the viewer may read, the editor may change, and the outsider may not see. */
export interface Ids {
  /** Containers. `db` has a stalled change, and `idle` has no pods. */
  db: string;
  idle: string;
  change: string;
  batch: string;
  measurement: string;
}

/** The status that each is answered with. An anonymous caller gets 401, unless the row says otherwise. */
interface Row {
  statuses: [outsider: number, viewer: number, editor: number];
  anonymous?: number;
  id?: keyof Ids;
  query?: string;
  body?(ids: Ids): object;
}

const FOR_ALL: Row = { statuses: [200, 200, 200] };
const NO_SUCH: Row = { statuses: [404, 404, 404], id: 'db' };
const read = (id: keyof Ids): Row => ({ statuses: [404, 200, 200], id });
const write = (id: keyof Ids, body: object = { confirm: true }): Row => ({
  statuses: [404, 403, 200],
  id,
  body: () => body,
});
const edit = ({ idle }: Ids): object => ({ containerId: idle, probes: RAISE_TIMEOUT });
const action = ({ idle }: Ids): object => ({
  containerIds: [idle],
  action: { type: 'set', probes: { liveness: { timeoutSeconds: 7 } } },
});

/** Every route and method, in an order in which the editor's writes succeed. */
export const ROUTES: Record<string, Row> = {
  'GET /healthz': { ...FOR_ALL, anonymous: 200 },
  'GET /readyz': { ...FOR_ALL, anonymous: 200 },
  // It takes its own token and no session.
  'GET /metrics': { statuses: [401, 401, 401] },
  'GET /': FOR_ALL,
  'GET /audit': FOR_ALL,
  'GET /tune': FOR_ALL,
  'GET /changes': FOR_ALL,
  'GET /clusters': FOR_ALL,
  'GET /containers': FOR_ALL,
  'GET /containers/[id]': { ...FOR_ALL, id: 'db' },
  'GET /batches/[id]': { ...FOR_ALL, id: 'batch' },
  'GET /health-checks/[id]': { ...FOR_ALL, id: 'db' },

  'GET /api/[...unknown]': NO_SUCH,
  'POST /api/[...unknown]': NO_SUCH,
  'GET /api/contexts': FOR_ALL,
  'GET /api/status': FOR_ALL,
  'GET /api/stream': FOR_ALL,
  'GET /api/audit': { ...FOR_ALL, query: 'by=workload' },
  'GET /api/findings': FOR_ALL,
  'GET /api/policy/export': FOR_ALL,
  'GET /api/reverts': FOR_ALL,
  'GET /api/incidents': FOR_ALL,
  'GET /api/triage': FOR_ALL,

  'GET /api/containers': FOR_ALL,
  'GET /api/containers/[id]': read('db'),
  'GET /api/containers/[id]/access': read('db'),
  'GET /api/tuning': FOR_ALL,
  'GET /api/containers/[id]/tuning': read('db'),
  'GET /api/containers/[id]/history': read('db'),
  'GET /api/containers/[id]/log': read('db'),
  'POST /api/containers/[id]/tests': write('db', { probe: 'liveness' }),
  'GET /api/containers/[id]/tests': read('db'),

  'GET /api/measurements': FOR_ALL,
  'POST /api/measurements': { statuses: [404, 403, 200], body: ({ db }) => ({ containerIds: [db] }) },
  'POST /api/measurements/[id]/stop': write('measurement'),

  'GET /api/changes': FOR_ALL,
  'POST /api/changes/export': { statuses: [404, 200, 200], body: edit },
  'POST /api/changes': { statuses: [404, 403, 200], body: edit },
  'GET /api/changes/[id]': read('change'),
  'GET /api/changes/[id]/export': read('change'),
  'GET /api/changes/[id]/logs': read('change'),
  'GET /api/changes/[id]/unblock': read('change'),
  'POST /api/changes/[id]/unblock': write('change'),
  'GET /api/changes/[id]/undo': read('change'),
  'POST /api/changes/[id]/undo': write('change'),

  'GET /api/batches': FOR_ALL,
  // A batch skips what cannot be had, and is refused when nothing is left.
  'POST /api/batches/export': { ...FOR_ALL, body: action },
  'POST /api/batches/rules': { ...FOR_ALL, body: ({ idle }) => ({ containerIds: [idle] }) },
  'POST /api/batches': { statuses: [422, 422, 200], body: action },
  'GET /api/batches/[id]': read('batch'),
  'GET /api/batches/[id]/export': read('batch'),
  'POST /api/batches/[id]/stop': write('batch'),
  'POST /api/batches/[id]/resume': write('batch'),
  'GET /api/batches/[id]/undo': read('batch'),
  'POST /api/batches/[id]/undo': write('batch'),

  // This server has no --repo. git.test.ts has one with sign-in.
  'GET /api/git': { statuses: [404, 404, 404] },
  'POST /api/git/commit': { statuses: [404, 404, 404], body: ({ change }) => ({ of: { change } }) },
  'POST /api/git/push': { statuses: [404, 404, 404], body: ({ change }) => ({ of: { change }, commit: '' }) },

  // Only files have health checks, and files know no rights.
  'GET /api/health-checks': FOR_ALL,
  'GET /api/health-checks/[id]': NO_SUCH,
  'POST /api/health-checks/[id]/changes': { ...NO_SUCH, body: () => ({ settings: {} }) },
};

const APP = join(import.meta.dirname, '../../app');
const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'];

/** Every route and method that the app has, written as the table writes them. */
export async function routesOfTheApp(): Promise<string[]> {
  const found = readdirSync(APP, { recursive: true, encoding: 'utf8' }).map(async (file) => {
    const path = join('/', dirname(file));
    if (basename(file).startsWith('page.')) return [`GET ${path}`];
    if (!basename(file).startsWith('route.')) return [];
    const handlers: object = await import(join(APP, file));
    return METHODS.filter((method) => method in handlers).map((method) => `${method} ${path}`);
  });
  return (await Promise.all(found)).flat();
}
