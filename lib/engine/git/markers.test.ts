import { expect, it } from 'vitest';
import { originOf } from './markers';

it.each([
  ['web', 'shop-web'],
  ['w'.repeat(50), expect.stringMatching(/^shop-w{35}-[\da-f]{12}$/)],
])('names the release of HelmRelease %s as Flux does', async (name, release) => {
  const commit = { repository: { root: '/checkout' }, objectsNamed: () => [] };
  const finder = { find: async () => ({ spec: { targetNamespace: 'shop' } }) };
  expect(await originOf(commit, { deployer: { tool: 'flux-helm', name }, finder })).toEqual({ folders: [], release });
});
