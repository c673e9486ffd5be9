import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sameJson } from '../../../model/collections/json';
import { differencesBetween } from './differences';

const template = (app, pod = {}, metadata = {}) => ({
  metadata,
  spec: { containers: [{ name: 'app', image: 'web:1', ...app }], ...pod },
});
const between = (from, to) => differencesBetween(from, to).map(({ difference }) => difference);
const env = (variables) => ({ env: Object.entries(variables).map(([name, value]) => ({ name, value })) });

describe('the differences of a rollback', () => {
  it('give the values of images, commands, resources and probes, and only the names of the rest', () => {
    const from = template(
      { image: 'web:2', args: ['--fast'], resources: { limits: { memory: '64Mi' } }, ...env({ A: 'one', B: 'two' }) },
      { volumes: [{ name: 'cache', emptyDir: {} }] },
      { annotations: { note: 'private' } },
    );
    const to = template({ resources: {}, livenessProbe: { tcpSocket: { port: 80 } }, ...env({ A: 'three', C: 'x' }) });
    expect(between(from, to)).toEqual([
      { container: 'app', field: 'image', change: 'changed', values: { before: 'web:2', after: 'web:1' } },
      { container: 'app', field: 'args', change: 'removed', values: { before: '--fast', after: null } },
      {
        container: 'app',
        field: 'resources',
        change: 'removed',
        values: { before: 'limits:\n  memory: 64Mi', after: null },
      },
      { container: 'app', field: 'env variable A', change: 'changed' },
      { container: 'app', field: 'env variable B', change: 'removed' },
      { container: null, field: 'volume cache', change: 'removed' },
      { container: null, field: 'annotation note', change: 'removed' },
      {
        container: 'app',
        field: 'livenessProbe',
        change: 'added',
        values: { before: null, after: 'tcpSocket:\n  port: 80' },
      },
      { container: 'app', field: 'env variable C', change: 'added' },
    ]);
  });

  it('name a command in which only a secret differs, even where its flag is in the other list', () => {
    const [from, to] = ['hunter2', 'hunter3'].map((secret) =>
      template({ command: ['db', '--password'], args: [secret] }),
    );
    expect(between(from, to)).toEqual([{ container: 'app', field: 'args', change: 'changed' }]);
  });

  it('are never empty for templates that differ, and never have an env value', () => {
    const value = fc.constantFrom('plum-orchard', 'quince-grove', 'olive-terrace');
    const anyContainer = (name) =>
      fc
        .record({
          env: fc.uniqueArray(fc.tuple(fc.constantFrom('A', 'B', 'C'), value), {
            selector: ([key]) => key,
            minLength: 1,
          }),
          copied: fc.boolean(),
        })
        .map(({ env: pairs, copied }) => {
          const command = ['sh', '-c', `serve ${copied ? pairs[0][1] : ''}`];
          const lifecycle = { postStart: { exec: { command } } };
          return { name, ...env(Object.fromEntries(pairs)), command, lifecycle, livenessProbe: { exec: { command } } };
        });
    const anyTemplate = fc
      .shuffledSubarray(['app', 'proxy'], { minLength: 1 })
      .chain((names) => fc.tuple(...names.map(anyContainer)))
      .map((containers) => ({ spec: { containers } }));
    fc.assert(
      fc.property(anyTemplate, anyTemplate, (from, to) => {
        const reordered = {
          spec: { containers: from.spec.containers.map((each) => ({ ...each, env: each.env.toReversed() })) },
        };
        for (const other of [to, from, reordered]) {
          expect(between(from, other).length === 0).toBe(sameJson(from, other));
          expect(JSON.stringify(between(from, other))).not.toMatch(/plum|quince|olive/);
        }
      }),
      { seed: 15, numRuns: 200 },
    );
  });
});
