import { expect, it } from 'vitest';
import { linkForUrl, printedLink } from './pull-request-link';

const AZURE = 'https://dev.azure.com/acme/shop/_git/web/pullrequestcreate?sourceRef=fix';

it.each([
  ['git@github.com:acme/web.git', 'https://github.com/acme/web/compare/fix?expand=1'],
  ['ssh://git@ssh.github.com:443/acme/web', 'https://github.com/acme/web/compare/fix?expand=1'],
  ['https://me:t0ken@github.example.com/acme/web/', 'https://github.example.com/acme/web/compare/fix?expand=1'],
  [
    'https://gitlab.com/acme/team/web.git',
    'https://gitlab.com/acme/team/web/-/merge_requests/new?merge_request%5Bsource_branch%5D=fix',
  ],
  ['http://gitea.example.com:3000/acme/web.git', 'http://gitea.example.com:3000/acme/web/compare/fix'],
  ['ssh://git@codeberg.org/acme/web.git', 'https://codeberg.org/acme/web/compare/fix'],
  ['git@bitbucket.org:acme/web.git', 'https://bitbucket.org/acme/web/pull-requests/new?source=fix'],
  ['https://acme@dev.azure.com/acme/shop/_git/web', AZURE],
  ['git@ssh.dev.azure.com:v3/acme/shop/web', AZURE],
  ['acme@vs-ssh.visualstudio.com:v3/acme/shop/web', AZURE],
  ['https://git.example.com/acme/web.git', null],
  ['/srv/github.com/web.git', null],
])('gives %s the link %s', (url, link) => expect(linkForUrl(url, 'fix')).toBe(link));

it.each([
  'https://git.example.com/acme/web/pull/new/fix',
  'https://git.example.com/acme/web/-/merge_requests/new?merge_request%5Bsource_branch%5D=fix',
  'https://git.example.com/projects/ACME/repos/web/pull-requests?create&sourceBranch=fix',
])('takes %s from what the push prints', (link) => {
  const printed = [
    'https://git.example.com/acme/web/security',
    'javascript:alert("/pull/")',
    link.replace('://', '://me:t0ken@'),
  ];
  expect(printedLink(printed.map((url) => `remote:   ${url}    \n`).join(''))).toBe(link);
});
