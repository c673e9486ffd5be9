import type { Remedy } from '../../model/api/verdict';

const PREFIX = 'Try: ';

/** Worded so that nobody takes it for a sure cure. */
export function asTrial<Offer extends Pick<Remedy, 'label' | 'effect'>>(remedy: Offer): Offer {
  const { label, effect } = remedy;
  if (label.startsWith(PREFIX)) return remedy;
  return {
    ...remedy,
    label: PREFIX + label.charAt(0).toLowerCase() + label.slice(1),
    effect: `This may not fix the problem. ${effect}`,
  };
}
