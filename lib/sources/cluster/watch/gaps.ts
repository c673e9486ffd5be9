import { listOf, listSome } from '../../../model/text/format';
import { ALL_NAMESPACES, type Viewer } from '../../../model/api/people';
import type { Gap } from '../../../model/api/status';
import { EVENTS, PODS } from '../../kinds';
import type { WatchCoverage } from './kind-watcher';

const MAX_NAMES = 5;

function names(namespaces: string[]): string {
  return listSome(namespaces, MAX_NAMES);
}

function kinds(coverages: WatchCoverage[]): string {
  return listOf(coverages.map(({ kind }) => `${kind.kind}s`));
}

function consequence(coverages: WatchCoverage[]): string {
  if (coverages.some(({ kind }) => kind === PODS)) return ', so restarts and probe failures are missing';
  return coverages.some(({ kind }) => kind === EVENTS) ? ', so probe failures are missing' : '';
}

/** The cluster's message may name any namespace. */
export function problemFor(viewer: Viewer | undefined, problem: string | null): string | null {
  return problem && viewer && !viewer.canSee(ALL_NAMESPACES) ? 'Some requests to the cluster are failing.' : problem;
}

export function coverageFor(viewer: Viewer | undefined, coverage: WatchCoverage): WatchCoverage {
  if (!viewer) return coverage;
  const { allowed, forbidden, problem } = coverage;
  const visible = (namespaces: string[]): string[] => namespaces.filter((namespace) => viewer.canSee(namespace));
  return {
    ...coverage,
    allowed: visible(allowed),
    forbidden: visible(forbidden),
    problem: problemFor(viewer, problem),
  };
}

/** What the user cannot see, in as few sentences as possible. */
export function describeGaps(coverages: WatchCoverage[], user: string): Gap[] {
  const gaps: Gap[] = [];
  const narrowed = coverages.filter((coverage) => coverage.narrowed);
  const readable = [...new Set(coverages.flatMap(({ allowed }) => allowed))];
  const podsNarrowed = narrowed.some(({ kind }) => kind === PODS);

  if (podsNarrowed) {
    const shown = readable.length > 0 ? `Only ${names(readable)} can be shown` : 'No readable namespace was found';
    const message = `${user} may not read all namespaces. ${shown}; name others with -n when starting Probedeck.`;
    gaps.push({ code: 'forbidden', message });
  }

  const byPlace = new Map<string, WatchCoverage[]>();
  for (const coverage of coverages) {
    // A namespace that was only a guess, and in which nothing may be read, is covered by the sentence above.
    const refused = coverage.forbidden.filter((namespace) => !podsNarrowed || readable.includes(namespace));
    const nowhere = coverage.narrowed && !podsNarrowed && coverage.allowed.length === 0;
    const partly = coverage.narrowed && !podsNarrowed;
    if (!partly && refused.length === 0) continue;
    const place = nowhere ? '' : partly ? ` outside ${names(coverage.allowed)}` : ` in ${names(refused)}`;
    byPlace.set(place, [...(byPlace.get(place) ?? []), coverage]);
  }
  for (const [place, refused] of byPlace) {
    const what = refused.length === coverages.length ? 'anything' : kinds(refused);
    gaps.push({ code: 'forbidden', message: `${user} may not list ${what}${place}${consequence(refused)}.` });
  }

  const polled = coverages.filter(({ polling }) => polling);
  if (polled.length > 0) {
    gaps.push({
      code: 'not-watched',
      message: `${user} may not watch ${kinds(polled)}, so they are polled and may be a little out of date.`,
    });
  }
  const notServed = coverages.filter((coverage) => coverage.notServed);
  if (notServed.length > 0)
    gaps.push({ code: 'not-watched', message: `This cluster has no API for ${kinds(notServed)}.` });
  return gaps;
}

/** The refusals that may hide a container. Events and old revisions hold no probe that runs. */
export function describeRefusedWorkloads(coverages: WatchCoverage[], user: string): Gap[] {
  const holders = coverages.filter(({ kind }) => kind !== EVENTS && kind.kind !== 'ControllerRevision');
  return describeGaps(holders, user).filter(({ code }) => code === 'forbidden');
}

/** An optional kind is a gap only while reading it fails, not when it is absent or forbidden. */
export function describeOptionalGaps(coverages: WatchCoverage[], discoveryProblem: string | null): Gap[] {
  const messages = coverages
    .filter(({ behind, synced, problem }) => behind || (!synced && problem))
    .map(({ kind, problem }) => `${kind.kind} resources may be missing or out of date. ${problem ?? ''}`.trim());
  if (discoveryProblem) messages.push(`Custom resources may be missing. ${discoveryProblem}`);
  return messages.map((message) => ({ code: 'unreadable', message }));
}

/** Why a view that was complete is now out of date, although nothing has failed. */
export function describeLag(coverages: WatchCoverage[]): string | null {
  // A kind is listed again when the user's permissions change.
  const lagging = coverages.filter(({ behind, synced, notServed }) => behind || (!synced && !notServed));
  if (lagging.length === 0) return null;
  return `${lagging.length === coverages.length ? 'All kinds' : kinds(lagging)} are out of date.`;
}
