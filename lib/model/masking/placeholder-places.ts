import { sameJson } from '../collections/json';
import { maskProbes } from './masking';
import { PLACEHOLDER } from './placeholder';
import { typesIn, type Probes } from '../probe/probe';
import type { ProbeEdit, ProbeEdits } from '../probe/probe-edit';
import { groupBy, type Some } from '../collections/some';

interface Use {
  /** The header that holds it, or the word before it, such as `--password` or `token=`. */
  place: string;
  placeholder: string;
}

function usesIn(text: string, placeAfter: (word: string) => string): Use[] {
  const before = text.split(PLACEHOLDER);
  return (text.match(PLACEHOLDER) ?? []).map((placeholder, index) => {
    const word = before[index]?.split(/[\s"'?&;]/).findLast(Boolean);
    return { place: placeAfter(word ?? ''), placeholder };
  });
}

function usesByPlace(probe: ProbeEdit | null | undefined): Some<Use>[] {
  const { httpGet, exec } = probe ?? {};
  const uses = [
    ...(httpGet?.httpHeaders ?? []).flatMap(({ name, value }) => usesIn(value, () => `header ${name.toLowerCase()}`)),
    ...usesIn(httpGet?.path ?? '', (word) => `path ${word}`),
    ...usesIn(exec?.command?.join(' ') ?? '', (word) => `command ${word}`),
  ];
  return groupBy(uses, ({ place }) => place);
}

/**
 * For edits that name no revision: why one of their placeholders may be another revision's, if any may.
 * One that stands where these probes have it only keeps the value that is there, whichever revision it came from.
 */
export function whyMisplaced(edits: ProbeEdits, probes: Probes): string | undefined {
  const present = Object.values(maskProbes(probes)).flatMap(usesByPlace);
  const misplaced = typesIn(edits)
    .flatMap((type) => usesByPlace(edits[type]))
    .find((uses) => !present.some((own) => sameJson(own, uses)));
  return (
    misplaced &&
    `${misplaced[0].placeholder} is in a different position in this container now, so it may refer to another value.`
  );
}
