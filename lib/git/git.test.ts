import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { Checkout } from '@/fixtures/checkout';
import { tempTree } from '@/scripts/temp-tree';
import { onTestFinished } from '@/scripts/test-cleanup';
import { commitOnBranch } from './commit';
import { pushBranch } from './push';
import { GitRepository } from './repository';
import { git, toMessage } from './run-git';
import { writeSnapshot } from './snapshot';

const branch = 'probedeck/web';

async function open(files: Record<string, string> = { 'app/values.yaml': 'timeout: 1\n', 'other.yaml': 'a: 1\n' }) {
  const checkout = new Checkout(files);
  onTestFinished(() => checkout.remove());
  const repository = await GitRepository.open(checkout.root);
  const commit = (edits: Record<string, string> = { 'app/values.yaml': 'timeout: 5\n' }, parent = 'main') =>
    commitOnBranch(repository, {
      branch,
      parent: checkout.git('rev-parse', parent),
      files: new Map(Object.entries(edits)),
      message: 'Raise the timeout\n',
    });
  const push = (id: string) => pushBranch(repository, { remote: 'origin', branch, commit: id });
  return { checkout, repository, commit, push };
}

describe('a repository', () => {
  it('is found from a folder in it, also on a detached HEAD', async () => {
    const { checkout } = await open();
    checkout.git('switch', '--detach');
    const repository = await GitRepository.open(join(checkout.root, 'app'));
    expect(repository).toMatchObject({ root: checkout.root, folder: 'app/' });
    expect(await repository.head()).toEqual({ commit: checkout.git('rev-parse', 'main'), branch: null });
  });

  it('says what is wrong with a folder that is none, or has no commit', async () => {
    const folder = tempTree();
    await expect(GitRepository.open(folder)).rejects.toThrow('is not a folder in a Git checkout');
    await git(folder, ['init']);
    await expect(GitRepository.open(folder)).rejects.toThrow('has no commit yet');
  });

  it('pushes where Git would', async () => {
    const { checkout, repository } = await open();
    const remote = async () => repository.pushRemote(await repository.head());
    expect(await remote()).toBeNull();
    checkout.git('remote', 'add', 'fork', '/nowhere');
    expect(await remote()).toBe('fork');
    checkout.addOrigin();
    expect(await remote()).toBe('origin');
    checkout.git('config', 'remote.pushDefault', 'fork');
    expect(await remote()).toBe('fork');
  });
});

describe('a snapshot', () => {
  it('has what is committed, as it is stored, and the dependencies of charts', async () => {
    const { checkout, repository } = await open({ 'values.yaml': 'a: 1\n', '.gitignore': '*.tgz\n' });
    checkout.commit({ '.gitattributes': '*.yaml text eol=crlf\n' });
    checkout.write({ 'values.yaml': 'a: 2\n', 'new.yaml': '', 'web/charts/common.tgz': 'archive' });
    const folder = tempTree();
    await writeSnapshot(repository, checkout.git('rev-parse', 'HEAD'), folder);
    expect(readFileSync(join(folder, 'values.yaml'), 'utf8')).toBe('a: 1\n');
    expect(readFileSync(join(folder, 'web/charts/common.tgz'), 'utf8')).toBe('archive');
    expect(existsSync(join(folder, 'new.yaml'))).toBe(false);
  });
});

describe('a commit', () => {
  it("has none of the user's uncommitted work, and leaves all of it as it was", async () => {
    const { checkout, commit } = await open();
    checkout.write({ 'other.yaml': 'staged: true\n' });
    checkout.git('add', 'other.yaml');
    checkout.write({ 'app/values.yaml': 'unstaged: true\n', 'untracked.yaml': '' });
    const before = checkout.userState();
    await commit({ 'app/values.yaml': 'timeout: 5\n', 'app/new [1].yaml': 'b: 2\n' });
    expect(checkout.userState()).toEqual(before);
    expect(checkout.git('diff', '--name-status', 'main', branch)).toBe('A\tapp/new [1].yaml\nM\tapp/values.yaml');
    expect(checkout.git('show', `${branch}:app/values.yaml`)).toBe('timeout: 5');
  });

  it("keeps a file's mode and line endings, and runs no hook or filter", async () => {
    const { checkout, commit } = await open();
    checkout.commit({ 'run.yaml': 'a: 1\r\n', '.gitattributes': 'app/* filter=broken\n' }, 0o755);
    const failing = '#!/bin/sh\nexit 1\n';
    checkout.write({ '.git/hooks/pre-commit': failing, '.git/hooks/reference-transaction': failing }, 0o755);
    checkout.git('config', 'filter.broken.required', 'true');
    checkout.git('config', 'core.autocrlf', 'true');
    await commit({ 'run.yaml': 'a: 2\r\n', 'app/values.yaml': 'timeout: 5\n' });
    expect(checkout.git('ls-tree', '--long', branch, 'run.yaml')).toMatch(/^100755 blob \w+ +6\t/);
  });

  it('moves its branch only forward, and never one that is checked out', async () => {
    const { checkout, commit } = await open();
    const first = await commit();
    await expect(commit({ 'other.yaml': 'a: 2\n' })).rejects.toThrow('has moved');
    await commit({ 'other.yaml': 'a: 2\n' }, branch);
    expect(checkout.git('rev-parse', `${branch}~`)).toBe(first);
    checkout.git('switch', branch);
    await expect(commit({ 'other.yaml': 'a: 3\n' }, branch)).rejects.toThrow('is checked out');
  });

  it('does not replace a link', async () => {
    const { checkout, commit } = await open();
    symlinkSync('other.yaml', join(checkout.root, 'link.yaml'));
    checkout.git('add', 'link.yaml');
    checkout.commit({ 'a.yaml': '' });
    await expect(commit({ 'link.yaml': 'a: 2\n' })).rejects.toThrow('link.yaml is not a regular file');
  });

  it('needs an identity, and is not left unsigned where the user signs', async () => {
    const { checkout, commit } = await open();
    checkout.git('config', 'commit.gpgSign', 'true');
    checkout.git('config', 'gpg.program', 'false');
    await expect(commit()).rejects.toThrow('git commit-tree failed');
    checkout.git('config', 'user.name', '');
    await expect(commit()).rejects.toThrow('Git does not know who you are');
    expect(checkout.git('branch', '--list', branch)).toBe('');
  });

  it('goes to this repository, whichever the environment names', async () => {
    const { checkout, commit } = await open();
    const parent = checkout.git('rev-parse', 'main');
    vi.stubEnv('GIT_INDEX_FILE', '/nonexistent/index');
    vi.stubEnv('GIT_DIR', '/nonexistent');
    const head = await GitRepository.open(checkout.root)
      .then((repository) => repository.head())
      .finally(() => vi.unstubAllEnvs());
    expect(head.commit).toBe(parent);
    expect(await commit()).toBe(checkout.git('rev-parse', branch));
  });
});

describe('a push', () => {
  it('sends only the branch, and never by force, whatever the settings ask for', async () => {
    const { checkout, commit, push } = await open();
    const origin = checkout.addOrigin();
    checkout.git('tag', '--annotate', '--message', 'Private', 'private');
    checkout.git('config', 'push.followTags', 'true');
    checkout.git('config', 'remote.origin.push', '+refs/heads/*:refs/heads/*');
    const first = await commit();
    await push(first);
    checkout.git('branch', '-D', branch);
    await expect(push(await commit({ 'other.yaml': 'a: 2\n' }))).rejects.toThrow('never force-pushes');
    expect(checkout.git('ls-remote', '--refs', origin)).toBe(
      `${checkout.git('rev-parse', 'main')}\trefs/heads/main\n${first}\trefs/heads/${branch}`,
    );
  });

  it("obeys the user's pre-push hook", async () => {
    const { checkout, commit, push } = await open();
    checkout.addOrigin();
    checkout.write({ '.git/hooks/pre-push': '#!/bin/sh\necho "Not on Fridays" >&2\nexit 1\n' }, 0o755);
    await expect(push(await commit())).rejects.toThrow('Not on Fridays');
  });

  it('is ended if it waits for ever', async () => {
    const { checkout } = await open();
    checkout.addOrigin();
    checkout.write({ '.git/hooks/pre-push': '#!/bin/sh\nsleep 600\n' }, 0o755);
    await expect(git(checkout.root, ['push'], { hooks: true, timeLimitMs: 200 })).rejects.toThrow('did not finish');
  });

  it('shows no credential of the URL', () => {
    expect(toMessage("fatal: could not read Password for 'https://t0ken@example.com': no prompts\nhint: Log in")).toBe(
      "could not read Password for 'https://example.com': no prompts",
    );
  });
});
