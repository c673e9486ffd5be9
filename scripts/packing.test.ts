import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { finishPacking, startPacking } from './packing';
import { tempTree } from './temp-tree';

const OWN = { version: '1.0.0', dependencies: { '@photostructure/sqlite': '2.6.0', web: '^3' } };
const LOCKED = {
  '': OWN,
  'node_modules/web': { version: '3.1.0', dependencies: { '@scope/http': '^8' } },
  'node_modules/web/node_modules/@scope/http': { version: '7.0.0' },
  'node_modules/compiler': { version: '1.0.0', optional: true },
  'node_modules/linter': { version: '1.0.0', dev: true },
};
const LIST = 'node_modules/probedeck-bundled';

function startedCheckout(): string {
  const root = tempTree({
    'package.json': JSON.stringify(OWN),
    'package-lock.json': JSON.stringify({ packages: LOCKED }),
  });
  startPacking(root);
  return root;
}

const manifestIn = (...folder: string[]): unknown => JSON.parse(readFileSync(join(...folder, 'package.json'), 'utf8'));

describe('packing', () => {
  it('leaves only the native addon for npm to download', () => {
    expect(manifestIn(startedCheckout())).toEqual({
      version: '1.0.0',
      dependencies: { '@photostructure/sqlite': '2.6.0', 'probedeck-bundled': '1.0.0' },
      bundleDependencies: ['probedeck-bundled'],
    });
  });

  it('lists the runtime packages with their locked versions, and no others', () => {
    const list = join(startedCheckout(), LIST);
    expect(manifestIn(list)).toEqual({ name: 'probedeck-bundled', version: '1.0.0', dependencies: { web: '*' } });
    expect(readdirSync(join(list, 'node_modules'))).toEqual(['web']);
    expect(manifestIn(list, 'node_modules/web/node_modules/@scope/http')).toMatchObject({
      name: '@scope/http',
      version: '7.0.0',
    });
  });

  it('refuses to start twice, and restores the checkout', () => {
    const root = startedCheckout();
    expect(() => startPacking(root)).toThrow('npm run postpack');
    finishPacking(root);
    expect(manifestIn(root)).toEqual(OWN);
    expect(readdirSync(root, { recursive: true }).sort()).toEqual([
      'node_modules',
      'package-lock.json',
      'package.json',
    ]);
  });
});
