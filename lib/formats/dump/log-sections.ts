import type { TextRange } from '../yaml/lines';

/** kubectl adds no line break to a log that lacks one, so an END may follow other text on its line. */
const MARKER =
  /==== (?:(?<![^\n]==== )(START)|END) logs for (container \S{1,253} of pod \S{1,507}) ====(?:\r?\n|\r?$)/g;

/** One container's log in the output of `kubectl cluster-info dump`. */
export interface DumpedLog {
  text: string;
  /** Whether the dump ends before the log does. */
  isTruncated: boolean;
}

/** The span includes the markers. */
export interface LogSection extends TextRange {
  title: string;
  log: DumpedLog;
}

interface Marker extends TextRange {
  title: string;
  isStart: boolean;
  /** The next one with the same title. */
  next?: Marker;
}

/** How the markers name a container. */
export function logTitle(namespace: string, pod: string, container: string): string {
  return `container ${container} of pod ${namespace}/${pod}`;
}

export function markerText(edge: 'START' | 'END', title: string): string {
  return `==== ${edge} logs for ${title} ====`;
}

function markersIn(text: string): Marker[] {
  const latest = new Map<string, Marker>();
  return Array.from(text.matchAll(MARKER), ({ 0: line, 1: start, 2: title = '', index }) => {
    const marker = { start: index, end: index + line.length, title, isStart: start !== undefined };
    const before = latest.get(title);
    if (before) before.next = marker;
    latest.set(title, marker);
    return marker;
  });
}

/** A log may quote its own markers, as that of a pod which prints a dump does. Of several ENDs the last is kubectl's. */
function endOf(start: Marker): Marker | undefined {
  let marker = start.next;
  while (marker && (marker.isStart || marker.next?.isStart === false)) marker = marker.next;
  return marker;
}

export function logSectionsIn(text: string): LogSection[] {
  const sections: LogSection[] = [];
  for (const marker of markersIn(text)) {
    if (!marker.isStart || marker.start < (sections.at(-1)?.end ?? 0)) continue;
    const end = endOf(marker);
    const log = { text: text.slice(marker.end, end?.start), isTruncated: !end };
    sections.push({ start: marker.start, end: end?.end ?? text.length, title: marker.title, log });
  }
  // The dump may be truncated in the middle of a START.
  const lastLine = text.lastIndexOf('\n') + 1;
  if (text.startsWith('==== ', lastLine) && sections.at(-1)?.end !== text.length)
    sections.push({ start: lastLine, end: text.length, title: '', log: { text: '', isTruncated: true } });
  return sections;
}
