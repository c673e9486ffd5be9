import type { GitRepository } from './repository';
import { git } from './run-git';

/** The host, and what follows the repository's address, for a pull request into the default branch. */
const FORGES: [host: RegExp, page: (branch: string) => string][] = [
  [/(?:^|\.)(?:github\.|ghe\.com$)/, (branch) => `compare/${branch}?expand=1`],
  [/(?:^|\.)gitlab\./, (branch) => `-/merge_requests/new?merge_request%5Bsource_branch%5D=${branch}`],
  [/(?:^|\.)(?:gitea|forgejo|codeberg)\./, (branch) => `compare/${branch}`],
  [/^bitbucket\.org$/, (branch) => `pull-requests/new?source=${branch}`],
  [/^dev\.azure\.com$|\.visualstudio\.com$/, (branch) => `pullrequestcreate?sourceRef=${branch}`],
];

const PULL_REQUEST_PAGE = /\/(?:pulls?|pull-requests|merge_requests|compare)[/?]/;

/** The repository's page, without credentials. Null for a folder. */
function webAddress(remoteUrl: string): URL | null {
  const url = URL.parse(remoteUrl.replace(/^([^/:]+):(?!\/\/)\/?/, 'ssh://$1/'));
  if (!url?.hostname) return null;
  const path = url.pathname.replace(/(?:\.git)?\/?$/, '');
  if (url.protocol.startsWith('http')) return new URL(url.origin + path);
  const azure = /^\/v3(\/[^/]+\/[^/]+)\/([^/]+)$/.exec(path);
  if (azure) return new URL(`https://dev.azure.com${azure[1]}/_git/${azure[2]}`);
  // Forges offer SSH on port 443 under these names.
  return URL.parse(`https://${url.hostname.replace(/^(?:alt)?ssh\./, '')}${path}`);
}

/** Null for a host whose name does not say which forge it is. */
export function linkForUrl(remoteUrl: string, branch: string): string | null {
  const address = webAddress(remoteUrl);
  const [, page] = (address && FORGES.find(([host]) => host.test(address.hostname))) ?? [];
  return page ? `${address}/${page(branch)}` : null;
}

export async function linkForRemote({ root }: GitRepository, remote: string, branch: string): Promise<string | null> {
  return linkForUrl(await git(root, ['remote', 'get-url', '--push', '--', remote]), branch);
}

/** Most forges print one in response to a push, whatever their host is called. */
export function printedLink(stderr: string): string | null {
  const urls = [...stderr.matchAll(/^remote: +(https?:\/\/\S+)/gm)].flatMap(([, text = '']) => URL.parse(text) ?? []);
  const url = urls.find(({ pathname, search }) => PULL_REQUEST_PAGE.test(pathname + search));
  return url ? url.origin + url.pathname + url.search : null;
}
