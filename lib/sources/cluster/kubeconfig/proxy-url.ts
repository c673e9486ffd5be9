import { BlockList, isIP } from 'node:net';
import { isLoopback } from '../../../model/text/host';

function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

function inSubnet(host: string, cidr: string): boolean {
  const [network = '', bits = ''] = cidr.split('/');
  const version = isIP(network);
  const isValid = version !== 0 && /^\d+$/.test(bits) && Number(bits) <= (version === 4 ? 32 : 128);
  if (!isValid || version !== isIP(host)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const subnet = new BlockList();
  subnet.addSubnet(network, Number(bits), family);
  return subnet.check(host, family);
}

function isExempt(server: URL, entry: string): boolean {
  const host = hostOf(server);
  if (entry === '*' || entry === host) return true;
  if (entry.includes('/')) return inSubnet(host, entry);
  const port = server.port || (server.protocol === 'https:' ? '443' : '80');
  const suffix = `.${entry.replace(/^\*?\./, '')}`;
  return [server.hostname, `${server.hostname}:${port}`].some(
    (name) => name === entry || (!isIP(host) && name.endsWith(suffix)),
  );
}

/** The proxy that kubectl would take from the environment. Its NO_PROXY, unlike most, may hold subnets. */
export function proxyFromEnvironment(server: URL, env: NodeJS.Dict<string>): string | undefined {
  const read = (name: string): string | undefined => env[name] || env[name.toLowerCase()];
  const proxy = read(server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY');
  const exemptions = (read('NO_PROXY') ?? '')
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean);
  if (!proxy || isLoopback(server.hostname) || exemptions.some((entry) => isExempt(server, entry))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
