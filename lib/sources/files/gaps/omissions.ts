import { dirname } from 'node:path';
import { listSome } from '../../../model/text/format';
import { uniqueBy } from '../../../model/collections/some';
import type { Gap } from '../../../model/api/status';
import { unreadIn } from './file-gap';
import { isKustomization } from '../read/file-roles';
import { isForeign } from '../read/foreign-file';
import type { ManifestFile } from '../read/manifest-file';
import { isOverride } from '../indexes/overrides';
import { changesContainers } from '../indexes/partial-objects';
import type { Candidate } from '../read/read-objects';
import type { PathFilter } from '../read/path-filter';
import { unreadInFile, unreadTemplate } from './unread-files';
import type { UnreadOptions } from './unread-objects';

const MAX_NAMED = 3;
const CHANGES_PROBES = 'it changes probes or ports, and no kustomization that was read lists it';

/** All that the files hold and that is not shown. */
export interface Omissions {
  /** What is broken, or a template. */
  gaps: Gap[];
  /** What is well formed and may hold probes, in a form that is not read. */
  unread: Gap[];
  /** What is left out and affects no probe. */
  notes: Gap[];
}

/** The files, as `indexObjects` has classified them. */
export interface ClassifiedFiles extends UnreadOptions {
  files: readonly ManifestFile[];
  /** Those that were found in a folder, and so are only searched for probes. */
  templates: readonly ManifestFile[];
  inputs: readonly ManifestFile[];
  pathFilter: PathFilter;
  /** Of the objects that are broken. */
  objectGaps: Gap[];
  /** The objects that look like patches. */
  partial: { file: ManifestFile; candidate: Candidate }[];
}

/** One sentence for each kind of thing, however often it occurs. */
function notesOn(kinds: [what: string, places: string[]][]): Gap[] {
  return kinds
    .filter(([, places]) => places.length > 0)
    .map(([what, places]) => ({ code: 'not-watched', message: `${what}: ${listSome(places, MAX_NAMED)}.` }));
}

export function omissionsOf(classified: ClassifiedFiles): Omissions {
  const { files, templates, inputs, pathFilter, objectGaps, partial } = classified;
  const isOurs = (file: ManifestFile): boolean => pathFilter.isNamed(file.name) || !isForeign(file);
  const broken = [...files.flatMap((file) => (file.gaps.length > 0 && isOurs(file) ? file.gaps : [])), ...objectGaps];

  // A patch that the kustomization beside it leaves out is not deployed.
  const rendered = new Set(inputs.flatMap(({ name, path }) => (isKustomization(name) ? dirname(path) : [])));
  const changing = partial.filter(
    ({ file, candidate }) => !rendered.has(dirname(file.path)) && changesContainers(candidate.entry.manifest),
  );
  const unread = [
    ...files.flatMap((file) => unreadInFile(file, classified)),
    ...templates.flatMap(unreadTemplate),
    ...changing.map(({ file, candidate: { entry, label } }) =>
      unreadIn(file.name, { line: entry.lineOf([]), reason: CHANGES_PROBES }, `the partial ${label}`),
    ),
  ];
  const named = new Set(unread.map(({ file }) => file));
  const harmless = files.filter(({ name }) => !named.has(name));

  return {
    // Several environments may render one file.
    gaps: uniqueBy(broken, ({ message }) => message),
    unread: uniqueBy(unread, ({ message }) => message),
    notes: notesOn([
      [
        'A workload with no image or selector, and the same name as a complete one, is skipped as a patch',
        partial
          .filter((each) => !changing.includes(each))
          .map(({ file, candidate }) => `${candidate.label} in ${file.name}`),
      ],
      ['Terraform override files are not applied', harmless.filter(isOverride).map(({ name }) => name)],
    ]),
  };
}
