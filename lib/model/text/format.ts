import type { TimeWindow } from '../probe/timing';

const MAX_IN_SECONDS = 120;

/** Exact up to an hour, since these are settings that people compare: "45 s", "4 min 50 s". */
export function formatSeconds(seconds: number): string {
  const whole = Math.round(seconds);
  if (whole <= MAX_IN_SECONDS) return `${whole} s`;
  const [large, largeUnit, small, smallUnit] =
    whole < 3600
      ? [Math.floor(whole / 60), 'min', whole % 60, 's']
      : [Math.floor(whole / 3600), 'h', Math.floor((whole % 3600) / 60), 'min'];
  return small ? `${large} ${largeUnit} ${small} ${smallUnit}` : `${large} ${largeUnit}`;
}

export function formatWindow({ earliest, latest }: TimeWindow): string {
  return latest <= MAX_IN_SECONDS
    ? `${earliest} to ${latest} s`
    : `${formatSeconds(earliest)} to ${formatSeconds(latest)}`;
}

export function formatAge(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 2 * 86400) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86400)} d`;
}

// Counts and lists do without Intl, whose data would take a tenth of a whole audit's time to load.

export function formatCount(count: number): string {
  return String(count).replace(/(?<=^\d{1,20})(?=(\d{3}){1,6}$)/g, ',');
}

export function countOf(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function listOf(items: readonly string[], word: 'and' | 'or' = 'and'): string {
  return items.length > 1 ? `${items.slice(0, -1).join(', ')} ${word} ${items.at(-1)}` : items.join('');
}

/** Sorted, and cut to `most` where that leaves out more than one: "a, b, c and 9 more". */
export function listSome(names: readonly string[], most: number): string {
  const sorted = names.toSorted();
  const rest = sorted.length - most;
  return listOf(rest > 1 ? [...sorted.slice(0, most), `${rest} more`] : sorted);
}

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function truncate(text: string, length: number): string {
  // A cut may fall between the halves of one character.
  return text.length > length ? `${text.slice(0, length - 1).replace(/\p{Cs}$/u, '')}…` : text;
}

export function isoTime(milliseconds: number): string {
  return new Date(milliseconds).toISOString();
}

export function formatLatency(seconds: number): string {
  return seconds < 0.995 ? `${Math.max(1, Math.round(seconds * 1000))} ms` : `${seconds.toFixed(1)} s`;
}

export function sumOf(counts: readonly number[]): number {
  return counts.reduce((total, count) => total + count, 0);
}

/** The least and the most of some durations: "12 s to 14 s". */
export function formatSpread(seconds: readonly number[], format = formatSeconds): string {
  return [...new Set([Math.min(...seconds), Math.max(...seconds)].map(format))].join(' to ');
}
