import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { tempTree } from '@/scripts/temp-tree';
import { loadConfig } from '../../config/config';
import { ContextCatalog, chooseOffer } from './context-catalog';

const SERVERS = { dev: 'https://dev.invalid', prod: 'https://prod.invalid', 'prod-admin': 'PROD.invalid:443/' };
const KUBECONFIG = JSON.stringify({
  clusters: Object.entries(SERVERS).map(([name, server]) => ({ name, cluster: { server } })),
  contexts: Object.keys(SERVERS).map((name) => ({ name, context: { cluster: name } })),
});

async function catalogOf(contexts, { offer = 'all', home = 'dev', kubeconfig = KUBECONFIG } = {}) {
  const folder = tempTree({ kubeconfig, config: JSON.stringify({ contexts }) });
  const { contexts: settings } = await loadConfig(join(folder, 'config'), {});
  return new ContextCatalog({ kubeconfig: { kubeconfig: join(folder, 'kubeconfig'), env: {} }, home, offer, settings });
}

describe('what is offered', () => {
  it.each([
    [null, {}, 'all'],
    [null, { pinned: true }, 'home'],
    ['listed', { pinned: true }, 'listed'],
    ['all', { signIn: true }, 'listed'],
    [null, { signIn: true, pinned: true }, 'listed'],
    ['home', { signIn: true }, 'home'],
  ])('asked for %s, with %j, is %s', (asked, how, offer) => expect(chooseOffer(asked, how)).toBe(offer));

  it.each([
    [{ offer: 'all', home: 'prod' }, ['prod', 'dev', 'prod-admin']],
    [{ offer: 'listed' }, ['dev', 'prod']],
    [{ offer: 'home' }, ['dev']],
    [{ kubeconfig: '{' }, ['dev']],
    [{ home: null }, []],
  ])('with %j is %j, and no other', async (options, names) => {
    const catalog = await catalogOf({ prod: null }, options);
    expect(catalog.entries().map(({ name }) => name)).toEqual(names);
    for (const name of [...Object.keys(SERVERS), 'constructor'].filter((each) => !names.includes(each)))
      expect(() => catalog.entry(name)).toThrow(`This server offers no context "${name}".`);
  });
});

describe('restrictions', () => {
  it('reach other contexts for the same server, unless those say otherwise', async () => {
    const catalog = await catalogOf({ prod: { protected: true, readOnly: true }, 'prod-admin': { readOnly: false } });
    expect(catalog.entries().map(({ restrictions }) => restrictions)).toEqual([
      { readOnly: null, protected: null },
      { readOnly: 'The context "prod" is read-only.', protected: 'The context "prod" is protected.' },
      { readOnly: null, protected: 'The context "prod-admin" uses the same API server as "prod", which is protected.' },
    ]);
    expect(catalog.warning()).toBeNull();
  });

  it('under a misspelt name protect every context that is not listed', async () => {
    const catalog = await catalogOf({ prdo: { readOnly: true }, dev: {} });
    expect(catalog.warning()).toContain('restricts "prdo", which the kubeconfig does not have');
    expect(catalog.entry('prod').restrictions.protected).toMatch(/"prdo".*"prod", so this context is protected/);
    expect(catalog.entry('dev').restrictions.protected).toBeNull();
  });

  it('hold for the context of a service account', async () => {
    const catalog = await catalogOf({ 'in-cluster': { protected: true } }, { home: 'in-cluster', kubeconfig: '{}' });
    expect(catalog.entry('in-cluster').restrictions.protected).toBe('The context "in-cluster" is protected.');
    expect(catalog.warning()).toBeNull();
  });

  it.each([{ protect: true }, { readOnly: 'yes' }, { namespaces: ['Shop'] }, { namespaces: [] }])(
    'are refused as %j',
    (prod) => expect(catalogOf({ prod })).rejects.toThrow('contexts.prod'),
  );
});
