import type { PodCall } from '../../source';

const ORIGIN = /^([a-z][a-z\d+.-]*:)?\/\/([^/?#]*)/i;
/** A gateway may serve the API under a path of its own. */
const PROXY_PREFIX = /^[^?#]*?\/api\/v1\/namespaces\/[^/]+\/pods\/[^/]+\/proxy(?=[/?#]|$)/;
const PORT = /:\d+$/;

/**
 * The Location that the app would have sent to the kubelet. Two things differ through the proxy: the app is sent
 * `apiHost` as its Host header and may build on that, and the API server puts its own path before one on the same host.
 * Null where dot segments have cut into that path.
 */
export function originalLocation(
  location: string,
  apiHost: string,
  { host, endpoint }: Pick<PodCall, 'host' | 'endpoint'>,
): string | null {
  const [origin = '', scheme = '', authority] = ORIGIN.exec(location) ?? [];
  const rest = location.slice(origin.length);
  const prefixed = PROXY_PREFIX.test(rest);
  const path = prefixed ? rest.replace(PROXY_PREFIX, '').replace(/^\/?/, '/') : rest;
  if (authority === undefined) return prefixed || !rest.startsWith('/') ? path : null;

  const hostname = host.replace(PORT, '');
  if (prefixed || authority === apiHost) {
    // With no port in the Host header, nothing shows whether the app would keep one. To change scheme, most drop it.
    const dropsPort = !PORT.test(authority) && scheme !== '' && scheme !== `${endpoint.scheme.toLowerCase()}:`;
    return `${scheme}//${dropsPort ? hostname : host}${path}`;
  }
  if (authority.replace(PORT, '') !== apiHost.replace(PORT, '')) return location;
  return `${scheme}//${hostname}${PORT.exec(authority)?.[0] ?? ''}${path}`;
}
