import { resolve } from 'node:path';
import { ProbedeckError } from '../model/api/errors';
import { git, gitOrNull, toMessage, tryGit } from './run-git';

export interface Head {
  commit: string;
  /** Null on a detached HEAD. */
  branch: string | null;
}

/** Reads a checkout's history and settings, and changes nothing. */
export class GitRepository {
  /** The top of the working tree. */
  readonly root: string;
  /** The folder that the user named, from the root. Empty for the root itself. */
  readonly folder: string;

  private constructor(root: string, folder: string) {
    this.root = root;
    this.folder = folder;
  }

  static async open(path: string): Promise<GitRepository> {
    const { ok, stdout, stderr } = await tryGit(resolve(path), ['rev-parse', '--show-toplevel', '--show-prefix']);
    if (!ok) throw new ProbedeckError('bad-source', `${path} is not a folder in a Git checkout: ${toMessage(stderr)}`);
    const [root = '', folder = ''] = stdout.split('\n');
    const repository = new GitRepository(resolve(root), folder);
    await repository.head();
    return repository;
  }

  async head(): Promise<Head> {
    const [commit, branch] = await Promise.all([this.commitAt('HEAD'), git(this.root, ['branch', '--show-current'])]);
    if (commit) return { commit, branch: branch || null };
    throw new ProbedeckError('bad-source', `${this.root} has no commit yet. Commit your manifests first.`);
  }

  commitAt(ref: string): Promise<string | null> {
    return gitOrNull(this.root, ['rev-parse', '--verify', '--quiet', `${ref}^{commit}`]);
  }

  /** The commit of each ref in these folders that is not merged into HEAD, by its full name. */
  async openRefs(folders: string[], { commit }: Head): Promise<Map<string, string>> {
    const format = '--format=%(refname) %(objectname)';
    const listed = await git(this.root, ['for-each-ref', format, `--no-merged=${commit}`, ...folders]);
    return new Map(listed.split('\n').flatMap((line) => (line ? [line.split(' ') as [string, string]] : [])));
  }

  mergeBase(one: string, other: string): Promise<string | null> {
    return gitOrNull(this.root, ['merge-base', one, other]);
  }

  async changedFiles(from: string, to: string): Promise<string[]> {
    const listed = await git(this.root, ['diff-tree', '-r', '-z', '--name-only', from, to]);
    return listed.split('\0').filter(Boolean);
  }

  /** As it is stored, with no filter applied. Empty where the commit has no such file. */
  async textAt(commit: string, path: string): Promise<string> {
    return (await tryGit(this.root, ['cat-file', 'blob', `${commit}:${path}`])).stdout;
  }

  messageOf(commit: string): Promise<string> {
    return git(this.root, ['rev-list', '--max-count=1', '--no-commit-header', '--format=%B', commit]);
  }

  /** Where `git push` would send the current branch. */
  async pushRemote({ branch }: Head): Promise<string | null> {
    const remotes = (await git(this.root, ['remote'])).split('\n').filter(Boolean);
    const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`];
    const configured = await Promise.all(keys.map((key) => gitOrNull(this.root, ['config', '--get', key])));
    const sole = remotes.length === 1 ? remotes : [];
    return [...configured, 'origin', ...sole].find((name) => name && remotes.includes(name)) ?? null;
  }

  /** How many commits up to this one the remote lacks, as far as the last fetch tells, and do not say `except`. */
  async countUnpushed(commit: string, remote: string, except: string): Promise<number> {
    const filter = ['--invert-grep', '--fixed-strings', `--grep=${except}`];
    return Number(await git(this.root, ['rev-list', '--count', ...filter, commit, '--not', `--remotes=${remote}`]));
  }
}
