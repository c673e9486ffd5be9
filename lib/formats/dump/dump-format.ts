import type { Entry, Format, Reading } from '../format';
import { yamlFormat } from '../yaml/yaml-format';
import { logSectionsIn } from './log-sections';

const TRUNCATED = 'the log that starts here has no END line, so the dump is truncated';
/** Older versions of kubectl end a stream with this. */
const CLOSING_LINE = /^Cluster info dumped to standard output\s*$/;

/** A lone carriage return in a log is a progress bar, and `grep -n` counts no line for it. */
function countLines(text: string, start: number, end: number): number {
  let count = 0;
  for (let at = text.indexOf('\n', start); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

function shifted(entry: Entry, offset: number, lines: number): Entry {
  return {
    manifest: entry.manifest,
    lineOf: (path) => entry.lineOf(path) + lines,
    edit: (after) =>
      entry.edit(after).map(({ start, end, text }) => ({ start: start + offset, end: end + offset, text })),
  };
}

async function read(text: string): Promise<Reading> {
  const sections = logSectionsIn(text);
  if (sections.length === 0) return yamlFormat.read(text);

  const reading: Reading = { entries: [], problems: [], logs: new Map(sections.map(({ title, log }) => [title, log])) };
  let [offset, lines] = [0, 0];
  for (const section of [...sections, null]) {
    const between = text.slice(offset, section?.start);
    const { entries, problems } = await yamlFormat.read(between.replace(CLOSING_LINE, ''));
    for (const entry of entries) reading.entries.push(shifted(entry, offset, lines));
    for (const { line, reason } of problems) reading.problems.push({ line: line && line + lines, reason });
    if (!section) break;
    if (section.log.isTruncated)
      reading.problems.push({ line: lines + countLines(text, offset, section.start) + 1, reason: TRUNCATED });
    lines += countLines(text, offset, section.end);
    offset = section.end;
  }
  return reading;
}

/** YAML or JSON, which may have logs between its objects, as `kubectl cluster-info dump` prints them. */
export const dumpFormat: Format = { matches: yamlFormat.matches, read };
