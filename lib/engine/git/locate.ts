import { digest } from '../../inventory/identity';
import type { Question } from '../../model/api/git';
import { countOf } from '../../model/text/format';
import type { Rendering } from '../../sources/files/render/target';
import type { Cure } from './cures';
import { findSources, type Candidate } from './find-sources';
import { isMarkedOwner, ownerLabel, type Markers } from './markers';
import type { RenderedCheckout } from './rendered-checkout';
import type { RenderedCommit } from './rendered-commit';
import { matchesCluster, missingFrom, type CureEdit } from './wanted';

const MAX_PROBLEMS = 3;
const NOT_FOUND = 'Its source was not found in what the checkout has committed. Use Export files.';
/** It names flags that do nothing for --repo. */
const ADVICE_FOR_FILES = /, so .*(?:-f|--values)\b.*/;

/** Who asks, and what they have answered. */
export interface Asker {
  /** False with sign-in, where the checkout is the server's, and may hold what a person may not read. */
  ownsFiles: boolean;
  answers: Record<string, string>;
  /** Tells one cluster's questions from another's. */
  cluster: string;
  markersOf(cure: Cure): Markers;
}

export interface Located {
  cure: Cure;
  candidates: Candidate[];
  /** Null where there is none, or the question is open. */
  source: Candidate | null;
  question: Question | null;
  notes: string[];
}

/** Objects that are asked the same share one question. */
export function ask({ answers, cluster }: Asker, text: string, options: string[]): Question {
  const id = digest([cluster, text, options]);
  return { id, text, options, answer: options.find((option) => option === answers[id]) ?? null };
}

function describeProblems(unrendered: Rendering[]): string[] {
  const lines = unrendered
    .slice(0, MAX_PROBLEMS)
    .map(
      ({ target, problem }) =>
        `Cannot render ${target.environment}: ${problem?.message.replace(ADVICE_FOR_FILES, '')}.`,
    );
  const more = unrendered.length - lines.length;
  return more > 0 ? [...lines, `${countOf(more, 'other source')} cannot be rendered either.`] : lines;
}

function notesOn({ object, release }: Candidate, markers: Markers): string[] {
  const owner = ownerLabel(markers);
  if (!object.target || isMarkedOwner(markers, object.target.owner)) return [];
  if (owner) return [`${owner} is not in the checkout. Check that its own values or patches do not override this.`];
  return release ? ['Values that "helm upgrade" gets from elsewhere were not checked.'] : [];
}

export async function locate(commit: RenderedCommit, cure: Cure, asker: Asker): Promise<Located> {
  const markers = asker.markersOf(cure);
  const found = await findSources(commit, markers);
  const isSure = found.candidates.length === 1 && !found.isDoubtful;
  // Another environment's values must not show in a diff.
  const candidates = found.candidates.filter(
    ({ object }) => asker.ownsFiles || isSure || matchesCluster(object.entry.manifest, cure.edits),
  );
  const problems = asker.ownsFiles ? describeProblems(found.unrendered) : [];
  if (candidates.length === 0)
    return { cure, candidates, source: null, question: null, notes: [NOT_FOUND, ...problems] };

  const { kind, name, namespace } = cure.target;
  const isRelease = candidates.some(({ release }) => release);
  const what = isRelease ? `release ${markers.deployer?.name}` : ownerLabel(markers);
  const subject = what ?? (candidates.every(({ object }) => object.target) ? 'the workloads' : `${kind} ${name}`);
  const labels = candidates.map(({ label }) => label);
  const question = isSure ? null : ask(asker, `What is the source of ${subject} in namespace ${namespace}?`, labels);
  const source = candidates.find(({ label }) => !question || label === question.answer) ?? null;
  return { cure, candidates, source, question, notes: source ? notesOn(source, markers) : problems };
}

export interface LocatedAt {
  commit: RenderedCommit;
  all: Located[];
}

export async function locateAt(
  checkout: RenderedCheckout,
  id: string,
  cures: Cure[],
  asker: Asker,
): Promise<LocatedAt> {
  const attempt = async (retry: boolean): Promise<LocatedAt> => {
    const commit = await checkout.at(id, { retry });
    return { commit, all: await Promise.all(cures.map((cure) => locate(commit, cure, asker))) };
  };
  const first = await attempt(false);
  return first.all.every(({ source }) => source) ? first : attempt(true);
}

export function missingAt({ source, cure }: Located): CureEdit[] {
  return source ? missingFrom(source.object.entry.manifest, cure.edits) : [];
}
