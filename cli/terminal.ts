import { truncate } from '@/lib/model/text/format';
import { escapeInJson } from '@/lib/model/collections/json';
import { visible } from '@/lib/model/text/visible';

const MAX_LINE_LENGTH = 4000;
const MAX_CELL_LENGTH = 600;
/** A longer cell shifts the rest of its own row, and does not widen the column. */
const MAX_COLUMN_WIDTH = 120;

/** Text from a cluster must not be able to move the cursor, or reorder what is shown. */
function printable(text: string, longest = MAX_LINE_LENGTH): string {
  return visible(truncate(text, longest).replace(/[\p{Cc}\p{Bidi_Control}]+/gu, ' '));
}

export function printLine(line: string): void {
  process.stdout.write(`${printable(line)}\n`);
}

export function printError(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

export function printJson(value: unknown): void {
  // JSON.stringify leaves the upper control characters, and the invisible ones, as they are.
  process.stdout.write(`${escapeInJson(JSON.stringify(value, null, 2), /[\x7f-\x9f\p{Cf}\p{Zl}\p{Zp}]/gu)}\n`);
}

export function printTable(head: string[], rows: string[][]): void {
  const lines = [head, ...rows].map((cells) => cells.map((cell) => printable(cell, MAX_CELL_LENGTH)));
  const widths = head.map((_, column) =>
    lines
      .map((cells) => cells[column]?.length ?? 0)
      .reduce((widest, width) => (width > MAX_COLUMN_WIDTH ? widest : Math.max(widest, width)), 0),
  );
  for (const cells of lines)
    printLine(
      cells
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}
