import { stat } from 'node:fs/promises';
import { ProbedeckError } from '../../../model/api/errors';
import type { FileSet } from '../file-set';
import type { Draft } from '../placement/draft';
import { stateOf } from '../read/find-files';
import { loadFile } from '../read/manifest-file';
import { withText } from './edit-file';
import type { Rewrite } from './write-file';

/** The files that a draft edits. Throws "conflict" for one that is no longer as the draft read it. */
export function rewritesOf(draft: Draft, { given }: FileSet): Promise<Rewrite[]> {
  return Promise.all(
    draft.files.map(async ({ path, before, after }) => {
      const name = given.nameOf(path);
      const state = await stat(path).then(stateOf, () => null);
      const file = state && (await loadFile({ name, path, ...state }));
      if (file?.text === before) return { before: file, after: await withText(file, after) };
      throw new ProbedeckError('conflict', `${name} changed on disk since it was read. Try again.`);
    }),
  );
}
