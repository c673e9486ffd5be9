import type { Gap } from '../../../model/api/status';
import { groupBy, type Some } from '../../../model/collections/some';
import { listOf, listSome } from '../../../model/text/format';
import type { GivenPaths } from '../render/given-paths';
import { MissingProgram, type RenderError } from '../render/render-error';
import type { Rendering, Target } from '../render/target';
import { unrenderedIn } from './file-gap';
import type { Omissions } from './omissions';

const MAX_NAMED = 3;

type Failed = Rendering & { problem: RenderError };

function chartFolderOf({ source }: Target): string | undefined {
  return 'release' in source ? source.folder : undefined;
}

function placeOf({ target: { file, owner }, problem }: Failed): { file: string; line?: number } {
  const written = owner?.object.excerpts.find((excerpt) => excerpt.file === file);
  return problem.place ?? { file, line: written?.lineOf([]) };
}

function subjectOf({ owner, environment }: Target): string {
  return owner ? `${owner.kind} ${owner.name}` : environment;
}

/** A missing program is one fault, and so is one in a base or a chart that several environments use. */
function faultOf(failed: Failed): string {
  const { problem, target } = failed;
  if (problem instanceof MissingProgram) return problem.message;
  return JSON.stringify([problem.message, problem.place ?? chartFolderOf(target) ?? placeOf(failed)]);
}

function gapFor(alike: Some<Failed>, given: GivenPaths): Gap {
  const { file, line = null } = placeOf(alike[0]);
  const subjects = [...new Set(alike.map(({ target }) => subjectOf(target)))];
  return unrenderedIn(given.nameOf(file), { line, reason: alike[0].problem.message }, listSome(subjects, MAX_NAMED));
}

function standInNotes({ source, environment }: Target): Gap[] {
  if (!('release' in source) || source.unreadSources.length === 0) return [];
  const names = listOf([...new Set(source.unreadSources)]);
  return [
    { code: 'not-watched', message: `For ${environment}, --values stands in for ${names}, which cannot be read here.` },
  ];
}

/** What could not be rendered. A chart need not render with its defaults if it does with an environment's values. */
export function unrendered(
  renderings: readonly Rendering[],
  given: GivenPaths,
  namespaces: readonly string[],
): Omissions {
  const working = new Set(renderings.flatMap(({ target, problem }) => (problem ? [] : (chartFolderOf(target) ?? []))));
  const isWanted = ({ namespace, file, owner }: Target): boolean =>
    (!namespace || namespaces.length === 0 || namespaces.includes(namespace)) &&
    (owner !== null || !working.has(file.replace(/.Chart\.yaml$/, '')));
  const failed = renderings.filter((each): each is Failed => each.problem !== null && isWanted(each.target));
  const gapsOf = (some: Failed[]): Gap[] => groupBy(some, faultOf).map((alike) => gapFor(alike, given));
  // An owner whose source is elsewhere has no fault.
  const isElsewhere = ({ target, problem }: Failed): boolean => target.owner !== null && target.source === problem;
  return {
    gaps: gapsOf(failed.filter((each) => !isElsewhere(each))),
    unread: gapsOf(failed.filter(isElsewhere)),
    notes: renderings.flatMap(({ target }) => (isWanted(target) ? standInNotes(target) : [])),
  };
}
