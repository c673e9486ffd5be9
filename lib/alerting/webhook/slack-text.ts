import { truncate } from '../../model/text/format';
import { maskText, secretsIn } from '../../model/masking/masking';
import type { SomeProbes } from '../../model/probe/probe';
import { visible } from '../../model/text/visible';

export const OPEN = 'Open in Probedeck';

const MAX_NAME_LENGTH = 150;
const MAX_PROSE_LENGTH = 500;
const MAX_LISTED = 10;
const WORD_JOINER = '\u2060';

/** Where a message's links lead. */
export interface LinkBase {
  origin: string;
  context: string;
}

function escape(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** For a code span, which has no markup: it cannot end the span, and no receiver finds a mention or a link in it. */
function escapeForCode(text: string, longest: number): string {
  const line = visible(truncate(text.replace(/\s+/g, ' '), longest));
  return escape(line.replaceAll('`', "'").replace(/@|:(?=\/\/)/g, `$&${WORD_JOINER}`));
}

/** A name from the cluster, the kubeconfig or a sign-in. */
export function name(text: string): string {
  return `\`${escapeForCode(text, MAX_NAME_LENGTH)}\``;
}

export function secretsOf(...probes: SomeProbes[]): string[] {
  return probes.flatMap((some) => Object.values(some).flatMap(secretsIn));
}

/** Sentences that may quote the cluster. */
export function prose(sentences: (string | null | undefined)[], secrets: string[]): string {
  const lines = sentences.flatMap((sentence) =>
    sentence ? escapeForCode(maskText(sentence, secrets), MAX_PROSE_LENGTH) : [],
  );
  return `\`\`\`\n${lines.join('\n')}\n\`\`\``;
}

export function link({ origin, context }: LinkBase, path: string, label: string): string {
  const url = new URL(path, origin);
  url.searchParams.set('context', context);
  return `<${escape(url.href)}|${label}>`;
}

export function list<Item>(items: Item[], line: (item: Item) => string): string[] {
  const rest = items.length - MAX_LISTED;
  return [...items.slice(0, MAX_LISTED).map((item) => `• ${line(item)}`), ...(rest > 0 ? [`• and ${rest} more`] : [])];
}
