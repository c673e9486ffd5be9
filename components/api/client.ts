import { inContext } from '@/lib/model/api/context';
import { ProbedeckError, type ErrorBody } from '@/lib/model/api/errors';

type Query = Record<string, string | number | boolean | null | undefined>;

let tabContext: string | null = null;

/** Sets the context that all later requests use. */
export function pinContext(context: string | null): void {
  tabContext = context;
}

export function apiUrl(path: string, context = tabContext): string {
  return inContext(`/api/${path}`, context);
}

const SESSION_ENDED: ErrorBody = {
  error: { code: 'unauthenticated', message: 'Your session has ended. Sign in again.' },
};

/** API routes never redirect or return HTML. A sign-in proxy in front of them does, when its session has expired. */
function isSignInResponse({ type, status, headers }: Response): boolean {
  return type === 'opaqueredirect' || (status === 401 && !headers.get('content-type')?.includes('json'));
}

async function fetchJson<Reply>(address: string, init: RequestInit): Promise<Reply> {
  let response: Response;
  let body: unknown;
  try {
    response = await fetch(address, { ...init, redirect: 'manual' });
    body = isSignInResponse(response) ? SESSION_ENDED : await response.json();
  } catch (cause) {
    if (init.signal?.aborted) throw cause;
    throw new ProbedeckError('unreachable', 'Probedeck is not responding. Check that it is still running.', { cause });
  }
  if (response.ok) return body as Reply;
  const { code, message, ...details } = (body as ErrorBody).error;
  throw new ProbedeckError(code, message, details);
}

export function get<Reply>(path: string, signal: AbortSignal, query?: Query): Promise<Reply> {
  return getFrom(tabContext, path, signal, query);
}

/** Another context can be read, and never written to. */
export function getFrom<Reply>(
  context: string | null,
  path: string,
  signal: AbortSignal,
  query: Query = {},
): Promise<Reply> {
  const search = new URLSearchParams(
    Object.entries(query).flatMap(([name, value]) => (value ? [[name, String(value)]] : [])),
  );
  return fetchJson(apiUrl(search.size > 0 ? `${path}?${search}` : path, context), { signal });
}

export function post<Reply>(path: string, body: unknown, signal?: AbortSignal): Promise<Reply> {
  return fetchJson(apiUrl(path), {
    method: 'POST',
    headers: { 'Content-Type': 'application/json' },
    body: JSON.stringify(body),
    signal,
  });
}

/** Resolves to the URL that completes the sign-out. */
export function signOut(): Promise<{ next: string }> {
  return fetchJson('/auth/sign-out', { method: 'POST' });
}

/** For idempotency. Not randomUUID, which a page served over plain HTTP to another machine does not have. */
export function newKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}
