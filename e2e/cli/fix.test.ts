import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { deploymentText } from '@/fixtures/files';
import { tempTree } from '../../scripts/temp-tree';
import { runCli } from './fixtures';

const WEB = deploymentText('web');

describe('probedeck fix --ensure', () => {
  it('prints a diff that Git applies, and that comes to what --write writes', async () => {
    const files = {
      'deploy/windows one.yaml': `\ufeff${WEB}---\n${deploymentText('api')}`.replaceAll('\n', '\r\n'),
      'deploy/unended.yaml': WEB.slice(0, WEB.indexOf('\n        env:')),
    };
    const [patched, written] = [tempTree(files), tempTree(files)];
    const [diff, write] = await Promise.all([
      runCli(['fix', '--ensure', '-f', 'deploy'], { files }).ended,
      runCli(['fix', '--ensure', '--write', '-f', written]).ended,
    ]);
    expect([diff, write]).toMatchObject([
      { status: 0, stderr: '' },
      { status: 0, stderr: '' },
    ]);
    execFileSync('git', ['apply', '--whitespace=nowarn'], {
      cwd: patched,
      input: diff.stdout,
      env: { PATH: process.env.PATH },
    });
    for (const name of Object.keys(files)) {
      expect(readFileSync(join(written, name), 'utf8')).toContain('startupProbe');
      expect(readFileSync(join(patched, name))).toEqual(readFileSync(join(written, name)));
    }
  });

  it('gives standard input a diff, and exits with 2 for what it could not read', async () => {
    expect(await runCli(['fix', '--ensure', '-f', '-'], { input: `${WEB}---\na: [` }).ended).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('+        startupProbe:\n'),
      stderr: expect.stringContaining('standard input:20: '),
    });
  });
});

describe('probedeck set and fix --rule', () => {
  it('print a diff, and name what is wrong with a command line', async () => {
    const run = (line) => runCli([...line.split(' '), '-f', 'a.yaml'], { files: { 'a.yaml': WEB } }).ended;
    const lines = [
      'set deploy/web -c app liveness.timeoutSeconds=9',
      'set web liveness=null',
      'fix --rule nope',
      'fix',
    ];
    expect(await Promise.all(lines.map(run))).toMatchObject([
      { status: 0, stdout: expect.stringContaining('+          timeoutSeconds: 9 # Octal.\n'), stderr: '' },
      { status: 2, stderr: expect.stringContaining('KIND/NAME') },
      { status: 2, stderr: expect.stringContaining('There is no rule nope') },
      { status: 2, stderr: expect.stringContaining('--ensure, --rule ID or --rule all') },
    ]);
  });
});
