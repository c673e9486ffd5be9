import { describe, expect, it } from 'vitest';
import { packagesAreCurrent, type LockedPackages } from './packages.mjs';
import { tempTree } from './temp-tree';

const LOCKED: LockedPackages = {
  '': { version: '0.1.0' },
  'node_modules/next': { version: '16.0.0' },
  'node_modules/fsevents': { version: '2.0.0', optional: true },
};

function checkout(installed?: LockedPackages): string {
  return tempTree({
    'package-lock.json': JSON.stringify({ packages: LOCKED }),
    'node_modules/next/package.json': '{}',
    ...(installed && { 'node_modules/.package-lock.json': JSON.stringify({ packages: installed }) }),
  });
}

describe('packagesAreCurrent', () => {
  it("accepts an install that lacks only another platform's packages", () => {
    expect(packagesAreCurrent(checkout({ 'node_modules/next': { version: '16.0.0' } }))).toBe(true);
  });

  it('rejects an install that was interrupted before npm recorded it', () => {
    expect(packagesAreCurrent(checkout())).toBe(false);
  });

  it('rejects a missing package', () => {
    expect(packagesAreCurrent(checkout({}))).toBe(false);
  });

  it('rejects another version', () => {
    expect(packagesAreCurrent(checkout({ 'node_modules/next': { version: '15.0.0' } }))).toBe(false);
  });
});
