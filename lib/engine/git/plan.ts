import { isProbedeckError } from '../../model/api/errors';
import type { ProposalItem, Question } from '../../model/api/git';
import { groupBy, uniqueBy } from '../../model/collections/some';
import type { Manifest } from '../../model/kubernetes/manifest';
import { toResourceEdits } from '../../model/kubernetes/resources';
import type { Probe } from '../../model/probe/probe';
import { editBetween } from '../../model/probe/probe-edit';
import { patchFields } from '../../owners/field-patch';
import { Draft } from '../../sources/files/placement/draft';
import { containerPathOf, type WantedChange } from '../../sources/files/placement/goal';
import { describeSideEffects, place } from '../../sources/files/placement/place';
import type { SourceObject } from '../../sources/files/render/target';
import { editFile, withText } from '../../sources/files/write/edit-file';
import { ask, missingAt, type Asker, type Located } from './locate';
import type { RenderedCommit } from './rendered-commit';
import { addsSecret, isProbe, missingFrom, type CureEdit } from './wanted';

const [AGREE, DECLINE] = ['Change these too', 'Leave this workload out'];

/** What came of one object. */
export interface Planned extends Pick<ProposalItem, 'state' | 'notes' | 'postRenderPatch'> {
  located: Located;
  question?: Question;
}

interface Attempt extends Omit<Planned, 'located'> {
  draft?: Draft;
}

function leftOut(reason: string, postRenderPatch: string | null = null): Attempt {
  return { state: 'left-out', notes: [reason], postRenderPatch };
}

function ready(draft: Draft): Attempt {
  return { state: 'ready', notes: [], postRenderPatch: null, draft };
}

export function withEdits({ entry }: SourceObject, edits: CureEdit[]): Manifest {
  return patchFields(
    entry.manifest as Manifest,
    edits.map((edit) => ({ ...edit, value: edit.after })),
  ).result;
}

function wantedOf(located: Located): WantedChange[] {
  const object = located.source?.object;
  if (!object?.target) return [];
  return groupBy(missingAt(located), ({ container }) => container).map((edits) => {
    const probes = edits
      .filter(isProbe)
      .map(({ part, before, after }) => [part, editBetween(before as Probe, after as Probe)]);
    const resources = edits.filter((edit) => !isProbe(edit)).map(({ part, after }) => [part, after]);
    return {
      object,
      container: edits[0].container,
      probes: Object.fromEntries(probes),
      ...(resources.length > 0 && { resources: toResourceEdits(Object.fromEntries(resources)) }),
    };
  });
}

async function editPlain(
  commit: RenderedCommit,
  draft: Draft,
  object: SourceObject,
  edits: CureEdit[],
): Promise<Attempt> {
  const original = commit.plainFiles.find(({ path }) => path === object.file);
  if (!original || original.locked) return leftOut('Its file is not valid UTF-8. Save it as UTF-8 first.');
  try {
    // An earlier edit may have moved it.
    const file = await withText({ ...original, name: draft.nameOf(original.path) }, draft.textOf(original.path));
    const entry = file.reading.entries[original.reading.entries.indexOf(object.entry)] ?? object.entry;
    const written = withEdits(object, edits);
    const { text } = await editFile(file, [{ entry, written, splices: entry.edit(written) }]);
    return ready(draft.with(new Map([...draft.texts, [file.path, text]]), new Map()));
  } catch (error) {
    if (isProbedeckError(error)) return leftOut(error.message);
    throw error;
  }
}

async function editRendered(start: Draft, own: WantedChange[], later: WantedChange[], asker: Asker): Promise<Attempt> {
  let [draft, postRenderPatch]: [Draft, string | null] = [start, null];
  const sideEffects: string[] = [];
  for (const [index, change] of own.entries()) {
    const placement = await place(draft, change, [...own.slice(index + 1), ...later]);
    postRenderPatch ??= placement.postRenderPatch;
    if (placement.state === 'not-placed') return leftOut(placement.reason, placement.postRenderPatch);
    draft = placement.draft;
    sideEffects.push(...placement.sideEffects);
  }
  if (sideEffects.length === 0) return ready(draft);
  const reason = 'The only edit that was found changes more than was asked.';
  if (!asker.ownsFiles) return leftOut(reason, postRenderPatch);
  const question = ask(asker, describeSideEffects(sideEffects), [AGREE, DECLINE]);
  if (question.answer === AGREE) return { ...ready(draft), question };
  return { ...leftOut(reason, postRenderPatch), question, ...(!question.answer && { state: 'needs-answer' }) };
}

function whyNotEditable(object: SourceObject, edits: CureEdit[]): string | null {
  if (edits.some(addsSecret)) return 'Its probe holds a secret, which Probedeck does not commit. Add it by hand.';
  if (edits.some(({ operator }) => operator))
    return object.target && "An operator's resource is edited only where it is a plain manifest. Use Export files.";
  const gone = edits.find(({ container }) => !containerPathOf(object, container));
  return gone ? `Its source has no container ${gone.container}.` : null;
}

/** The releases take the place of the same charts and values under the names that were only guessed. */
function draftOf({ repository }: RenderedCommit, all: Located[]): Draft {
  const releases = uniqueBy(
    all.flatMap(({ source }) => source?.release ?? []),
    ({ target }) => target.id,
  );
  const others = repository.renderings.filter(
    ({ target }) => target.owner || !releases.some((release) => release.target.file === target.file),
  );
  return Draft.of(repository, new Map(), [...others, ...releases]);
}

/** Finds the edits that the commit lacks. An object is edited whole or not at all. */
export async function planEdits(
  commit: RenderedCommit,
  all: Located[],
  asker: Asker,
): Promise<{ draft: Draft; planned: Planned[] }> {
  let draft = draftOf(commit, all);
  const wanted = all.map(wantedOf);
  const planned: Planned[] = [];
  const attempt = async (located: Located, index: number): Promise<Attempt> => {
    const { source, question } = located;
    const edits = missingAt(located);
    if (!source) return { state: question ? 'needs-answer' : 'left-out', notes: [], postRenderPatch: null };
    if (edits.length === 0) return { state: 'in-git', notes: [], postRenderPatch: null };
    const refusal = whyNotEditable(source.object, edits);
    if (refusal) return leftOut(refusal);
    const twin = planned.find((each) => each.state === 'ready' && each.located.source?.object === source.object);
    if (twin) {
      const isServed = missingFrom(withEdits(source.object, missingAt(twin.located)), edits).length === 0;
      const reason = `It has the same source as the one in ${twin.located.cure.target.namespace}, which needs other values.`;
      return isServed ? ready(draft) : leftOut(reason);
    }
    if (!source.object.target) return editPlain(commit, draft, source.object, edits);
    return editRendered(draft, wanted[index] ?? [], wanted.slice(index + 1).flat(), asker);
  };
  for (const [index, located] of all.entries()) {
    const { draft: next = draft, ...outcome } = await attempt(located, index);
    draft = next;
    planned.push({ ...outcome, located });
  }
  return { draft, planned };
}
