export const LOG_FORMATS = ['text', 'json'] as const;
export type LogFormat = (typeof LOG_FORMATS)[number];

export type LogFields = Record<string, string | number | boolean | null>;

/** Each message is a sentence that stands without its fields, since a terminal shows none. */
export interface Log {
  /** Only in the JSON log, not in a terminal. */
  note(message: string, fields?: LogFields): void;
  info(message: string, fields?: LogFields): void;
  warn(message: string, fields?: LogFields): void;
  /** `thrown` is an unexpected error, and is shown with its stack. */
  error(message: string, fields?: LogFields, thrown?: unknown): void;
}

export function textLog(print: (line: string) => void): Log {
  return {
    note: () => {},
    info: (message) => print(message),
    warn: (message) => print(message),
    error: (message, _fields, thrown) => (thrown === undefined ? print(message) : console.error(thrown)),
  };
}
