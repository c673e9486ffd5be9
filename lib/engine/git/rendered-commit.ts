import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { GitRepository } from '../../git/repository';
import { writeSnapshot } from '../../git/snapshot';
import { stringAt } from '../../model/collections/json';
import { groupBy } from '../../model/collections/some';
import { findFiles } from '../../sources/files/read/find-files';
import { loadFile, type ManifestFile } from '../../sources/files/read/manifest-file';
import { pathFilterOf } from '../../sources/files/read/path-filter';
import { isInside } from '../../sources/files/render/checkout';
import { GivenPaths } from '../../sources/files/render/given-paths';
import { openAt } from '../../sources/files/render/open-repository';
import { writtenIn, type Repository } from '../../sources/files/render/repository';
import type { SourceObject } from '../../sources/files/render/target';

/** All that one commit deploys. Its files are in a temporary folder until it is closed. */
export class RenderedCommit {
  readonly commit: string;
  readonly repository: Repository;
  /** Those that no chart or kustomization reads. */
  readonly plainFiles: ManifestFile[];
  readonly #byName: Map<string | undefined, SourceObject[]>;
  readonly #results = new Map<string, Promise<unknown>>();

  private constructor(commit: string, repository: Repository, files: ManifestFile[]) {
    this.commit = commit;
    this.repository = repository;
    this.plainFiles = files.filter(({ path }) => !repository.inputs.has(path));
    const objects = [
      ...this.plainFiles.flatMap(({ path, reading }) => writtenIn(path, reading.entries)),
      ...repository.renderings.flatMap((rendering) => rendering.objects),
    ];
    const nameOf = ({ entry }: SourceObject): string | undefined => stringAt(entry.manifest, ['metadata', 'name']);
    this.#byName = new Map(groupBy(objects, nameOf).map((all) => [nameOf(all[0]), all]));
  }

  /** No program runs again for files that are as they were in `earlier`. */
  static async open(git: GitRepository, commit: string, earlier?: RenderedCommit): Promise<RenderedCommit> {
    const root = realpathSync(mkdtempSync(join(tmpdir(), 'probedeck-commit-')));
    try {
      await writeSnapshot(git, commit, root);
      const paths = [join(root, git.folder)];
      const options = { given: new GivenPaths(paths), pathFilter: pathFilterOf(paths, []), values: [] };
      const files: ManifestFile[] = [];
      for (const found of (await findFiles(paths, options.pathFilter)).files)
        if (isInside(root, found.path)) files.push(await loadFile(found));
      return new RenderedCommit(commit, await openAt(root, files, options, earlier?.repository), files);
    } catch (error) {
      rmSync(root, { recursive: true, force: true });
      throw error;
    }
  }

  close(): void {
    rmSync(this.repository.root, { recursive: true, force: true });
  }

  objectsNamed(name: string): SourceObject[] {
    return this.#byName.get(name) ?? [];
  }

  /** Changes asks again every few seconds, and a batch once for each workload of a release. */
  once<Result>(key: unknown[], compute: () => Promise<Result>): Promise<Result> {
    const id = JSON.stringify(key);
    if (!this.#results.has(id)) this.#results.set(id, compute());
    return this.#results.get(id) as Promise<Result>;
  }
}
