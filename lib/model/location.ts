export interface Location {
  /** As the user named it, with forward slashes. */
  file: string;
  /** From 1. */
  line: number;
}

export function formatLocation({ file, line }: Location): string {
  return `${file}:${line}`;
}
