import { escapeInJson } from '@/lib/model/json';

/** Text from a cluster must not be able to move the cursor, or reorder what is shown. */
function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]+/gu, ' ');
}

export function say(line: string): void {
  process.stdout.write(`${printable(line)}\n`);
}

export function complain(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

export function printJson(value: unknown): void {
  // JSON.stringify leaves the upper control characters as they are.
  process.stdout.write(`${escapeInJson(JSON.stringify(value, null, 2), /[\x7f-\x9f\p{Bidi_Control}]/gu)}\n`);
}

export function printTable(head: string[], rows: string[][]): void {
  const lines = [head, ...rows].map((cells) => cells.map(printable));
  const widths = head.map((_, column) =>
    lines.reduce((widest, cells) => Math.max(widest, cells[column]?.length ?? 0), 0),
  );
  for (const cells of lines)
    say(
      cells
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}
