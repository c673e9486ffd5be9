import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { load } from 'js-yaml';
import { ADA, openFileEngine } from '@/fixtures/file-engine';
import { deploymentText } from '@/fixtures/files';
import { hclFixture } from '@/fixtures/hcl';
import { checkResource } from '@/fixtures/health-checks';
import { tempTree } from '../../../scripts/temp-tree';
import { isProbedeckError } from '../../model/api/errors';

const WEB = deploymentText('web');
const ignoredProbe = (name) => `app "${name}" {
  deploy {
    use "kubernetes" {
      # The cache is cold.
      probe {
        timeout = 9 # Measured.
      }
    }
  }
}
`;

describe('undo in files', () => {
  it('gives every byte of a large batch back, after a restart', async () => {
    const files = Object.fromEntries(
      Array.from({ length: 24 }, (_, n) => [`${n}/waypoint.hcl`, ignoredProbe(`a${n}`)]),
    );
    const root = tempTree(files);
    const first = await openFileEngine(root);
    const { id } = await first.submitBatch({ type: 'fix', rule: 'waypoint-ignored-probe' });
    expect(await first.finish(id)).toMatchObject({ state: 'done', detail: null, counts: { settled: 24 } });
    expect(first.read('7/waypoint.hcl')).toMatch(
      /container {\s+# The cache is cold.\s+probe {\s+timeout = 9 # Measured/,
    );
    first.engine.stop();

    const { undoBatch, read } = await openFileEngine(root);
    expect((await undoBatch(id)).state).toBe('undone');
    expect(Object.keys(files).map(read)).toEqual(Object.values(files));
  });

  it.each([
    ['a twin above it', (text) => `${deploymentText('api')}---\n${text}`],
    ['an edit of the line above', (text) => text.replace('app:1', 'app:2')],
    ['edits on both sides', (text) => text.replace('app:1', 'app:2').replace('env:', 'env: # Theirs.')],
    ['many lines in its container', (text) => text.replace('        image', `${'        # More.\n'.repeat(500)}$&`)],
    ['other line ends', (text) => text.replaceAll('\n', '\r\n')],
  ])('brings a probe back with its comments and spelling, past %s', async (_, write) => {
    const { rows, edit, undo, read, rewrite } = await openFileEngine(tempTree({ 'a.yaml': WEB }));
    const { id } = await edit(rows()[0].id, { liveness: null });
    rewrite('a.yaml', write);
    expect((await undo(id)).warnings).toEqual([]);
    expect(read('a.yaml')).toBe(write(WEB));
  });

  it('keeps a comment that was reworded on the edited line', async () => {
    const { rows, edit, undo, read, rewrite } = await openFileEngine(tempTree({ 'a.yaml': WEB }));
    const { id } = await edit(rows()[0].id, { liveness: { timeoutSeconds: 3 } });
    rewrite('a.yaml', (text) => text.replace('Octal', 'Theirs'));
    await undo(id);
    expect(read('a.yaml')).toBe(WEB.replace('Octal', 'Theirs'));
  });

  it('leaves no comment of an added line behind on the line above', async () => {
    const { rows, edit, undo, read, rewrite } = await openFileEngine(tempTree({ 'a.yaml': WEB }));
    const { id } = await edit(rows()[0].id, { liveness: { periodSeconds: 7 } });
    rewrite('a.yaml', (text) => text.replace('periodSeconds: 7', '$& # Theirs.'));
    await undo(id);
    expect(read('a.yaml')).toBe(WEB);
  });

  it('puts the values back, and says so, where the file was written anew', async () => {
    const { rows, edit, undo, read, rewrite } = await openFileEngine(tempTree({ 'a.yaml': WEB }));
    const { id } = await edit(rows()[0].id, { liveness: null });
    rewrite('a.yaml', (text) => JSON.stringify(load(text)));
    expect((await undo(id)).warnings).toEqual([expect.stringContaining('not their comments')]);
    expect(JSON.parse(read('a.yaml'))).toEqual(load(WEB.replace('010', '8')));
  });

  it("gives a health check's line back, after a restart and another write", async () => {
    const text = checkResource('timeout_sec = 4 # Measured.\n  http_health_check {}');
    const root = tempTree({ 'a.tf': text });
    const { engine } = await openFileEngine(root);
    const [check] = engine.healthChecks.list(ADA, {}).healthChecks;
    const { id } = await engine.healthChecks.submit(ADA, check.id, { settings: { timeoutSec: null } });
    engine.stop();
    const { undo, read, rewrite } = await openFileEngine(root);
    rewrite('a.tf', (edited) => `# Theirs.\n${edited}`);
    await undo(id);
    expect(read('a.tf')).toBe(`# Theirs.\n${text}`);
  });

  it('stores no env value, even from a file of one line', async () => {
    const { engine, rows, edit } = await openFileEngine(tempTree({ 'a.json': JSON.stringify(load(WEB)) }));
    await edit(rows()[0].id, { liveness: null });
    const stored = JSON.stringify(engine.internals.database.all('SELECT text_edits FROM changes'));
    expect(stored).toContain('tcpSocket');
    expect(stored).not.toContain('hunter2');
  });
});

describe('any edits of a file, once undone', () => {
  const flow = WEB.replace(
    /livenessProbe:[^]*Octal./,
    'livenessProbe: { timeoutSeconds: 0x8, tcpSocket: { port: 1 } }',
  );
  const list = { apiVersion: 'v1', kind: 'List', items: [WEB, deploymentText('api')].map((text) => load(text)) };
  const FILES = [
    ['a.yaml', `${WEB}---\n${deploymentText('api')}`],
    ['a.yaml', `${flow}---\n${deploymentText('api')}`.replaceAll('\n', '\r\n').trimEnd()],
    ['a.json', JSON.stringify(list, null, 2)],
    ['a.json', JSON.stringify(list)],
    ['a.tf', hclFixture('main.tf') + hclFixture('main.tf').replaceAll('orders', 'other')],
    ['waypoint.hcl', hclFixture('waypoint.hcl') + ignoredProbe('other')],
  ];
  const number = fc.option(fc.integer({ min: 1, max: 20 }), { freq: 3 });
  const numbers = fc.record(
    { timeoutSeconds: number, failureThreshold: number, initialDelaySeconds: number },
    { requiredKeys: [] },
  );
  const probes = fc.oneof(
    { arbitrary: numbers.map((liveness) => ({ liveness })), weight: 2 },
    // Waypoint takes only these.
    {
      arbitrary: fc.integer({ min: 1, max: 20 }).map((timeoutSeconds) => ({ liveness: { timeoutSeconds } })),
      weight: 2,
    },
    numbers.map((own) => ({ startup: { tcpSocket: { port: 81 }, ...own } })),
    fc.constantFrom({ liveness: null }, { startup: null }, { liveness: { exec: { command: ['a, b', '# c'] } } }),
  );
  /** Another's write, which goes in a workload or between two. */
  const theirs = fc.constantFrom(
    (text) => text,
    (text) => text.replace(/(app|logs|orders):(?! )/g, '$1:v'),
    (text) => (text.startsWith('{') ? `\n${text}` : `# Theirs.${text.includes('\r') ? '\r' : ''}\n${text}`),
  );
  const steps = fc.array(fc.record({ row: fc.nat(), probes, write: theirs }), { minLength: 2, maxLength: 5 });

  it.each(FILES)('leave only what others wrote: %# %s', async (name, original) => {
    let made = 0;
    const property = fc.asyncProperty(steps, fc.boolean(), async (all, byWorkload) => {
      const root = tempTree({ [name]: original });
      const first = await openFileEngine(root);
      const changes = [];
      let expected = original;
      for (const { row, probes, write } of all) {
        const rows = first.rows();
        const change = await first.edit(rows[row % rows.length].id, probes).catch((error) => {
          if (!['locked', 'no-change', 'invalid-probe'].some((code) => isProbedeckError(error, code))) throw error;
        });
        if (change) changes.unshift(change);
        first.rewrite(name, write);
        expected = write(expected);
      }
      first.engine.stop();
      const { engine, undo, read } = await openFileEngine(root);
      if (byWorkload) changes.sort((a, b) => a.target.name.localeCompare(b.target.name));
      for (const { id } of changes) expect((await undo(id)).warnings).toEqual([]);
      engine.stop();
      made += changes.length;
      expect(read(name)).toBe(expected);
    });
    await fc.assert(property, { seed: 13, numRuns: 8 });
    expect(made).toBeGreaterThan(5);
  });
});
