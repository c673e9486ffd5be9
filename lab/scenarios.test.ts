import { describe, expect, it } from 'vitest';
import { loadAll } from 'js-yaml';
import { readScenarios } from './scenarios';

function namesIn(manifests: string): unknown[] {
  return loadAll(manifests).map((document) => document.metadata.name);
}

describe('readScenarios', () => {
  it('gives the namespace and twenty workloads by default', async () => {
    expect(namesIn(await readScenarios())).toHaveLength(21);
  });

  it('gives the namespace first, then only the named workloads', async () => {
    expect(namesIn(await readScenarios(['ledger', 'checkout']))).toEqual(['shop', 'ledger', 'checkout']);
    expect(namesIn(await readScenarios([]))).toEqual(['shop']);
  });

  it('refuses a name that is not a scenario', async () => {
    await expect(readScenarios(['chekout'])).rejects.toThrow('There is no scenario named "chekout".');
  });
});
