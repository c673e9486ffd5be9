export const LOG_FORMATS = ['text', 'json'] as const;
export type LogFormat = (typeof LOG_FORMATS)[number];

export type LogFields = Record<string, string | number | boolean | null>;

/** Each message is a sentence that stands without its fields, since a terminal shows none. */
export interface Log {
  /** For the record only: a terminal is spared these. */
  note(message: string, fields?: LogFields): void;
  info(message: string, fields?: LogFields): void;
  warn(message: string, fields?: LogFields): void;
  /** `thrown` is what nobody foresaw, and is shown with its stack. */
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
