import { describe, expect, it } from 'vitest';
import { HOSTILE } from '../../fixtures/hostile-text';
import { hostileDump, UNPRINTABLE } from '../support/hostile-dump';
import { app, HTTP_PROBE, workload } from '../support/manifests';
import { runCli } from './fixtures';

const longestLine = (text) => Math.max(...text.split('\n').map(({ length }) => length));

describe('hostile text', () => {
  const files = { 'dump.json': hostileDump() };

  it.each(['triage', 'audit'])("stays text in %s's table, and spoils no row but its own", async (command) => {
    const { stdout, stderr } = await runCli([command, '-f', 'dump.json'], { files }).ended;
    expect(stdout).toContain(`hostile${HOSTILE.markup}`);
    expect(stdout + stderr).not.toMatch(UNPRINTABLE);
    expect(longestLine(stdout)).toBeLessThan(5000);
    expect(stdout.split('\n').find((line) => line.includes('plain'))!.length).toBeLessThan(700);
  });

  it('is escaped in JSON, and read back as it was', async () => {
    const { stdout } = await runCli(['triage', '-o', 'json', '-f', 'dump.json'], { files }).ended;
    expect(stdout).not.toMatch(UNPRINTABLE);
    expect(stdout.length).toBeLessThan(200_000);
    const names = JSON.parse(stdout).containers.map(({ name }) => name);
    expect(names).toContainEqual(expect.stringContaining(Object.values(HOSTILE).join('')));
  });

  it("stays text in fix's diff and in its complaints", async () => {
    const odd = `${HOSTILE.markup}${HOSTILE.bidi}\u009b2J${HOSTILE.invisible}`;
    const containers = [
      app({ args: [odd], livenessProbe: HTTP_PROBE }),
      app({ name: odd + HOSTILE.escapes + 'W'.repeat(2 ** 20), ports: [] }),
    ];
    const [first, second] = containers.map((each) => workload('Deployment', 'web', { containers: [each] }));
    const manifests = {
      'k8s/a\u001b[2J\u202e.json': JSON.stringify(first),
      'k8s/b.json': JSON.stringify({ ...second, metadata: { name: 'portless' } }),
    };
    const { stdout, stderr } = await runCli(['fix', '--ensure', '-f', 'k8s'], { files: manifests }).ended;
    expect(stdout).toContain('startupProbe');
    expect(stderr).toContain(HOSTILE.markup);
    // What is merely invisible stays in a diff, which would not apply without it.
    expect(stdout).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u);
    expect(stderr).not.toMatch(UNPRINTABLE);
    expect(longestLine(stderr)).toBeLessThan(5000);
  });
});
