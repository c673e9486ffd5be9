/** What stands for the file's name in text that was piped in. */
export const STANDARD_INPUT_NAME = 'standard input';

export interface Location {
  /** As the user named it, with forward slashes. */
  file: string;
  /** From 1. */
  line: number;
  /** For piped output of Helm: the template that it came from, whose own lines are unknown. */
  template?: string;
  /** For a rendered object: the overlay, chart, values file or Argo CD or Flux object that it is rendered for. */
  environment?: string;
}

export function formatLocation({ file, line, template }: Location): string {
  return `${file}:${line}${template ? ` (${template})` : ''}`;
}

/** A namespace, with the file that tells an object from others of the same name. */
export function formatNamespace({ namespace, file }: { namespace: string; file?: string | null }): string {
  return file ? `${namespace} · ${file}` : namespace;
}
