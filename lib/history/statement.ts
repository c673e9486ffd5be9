import type { DatabaseSyncInstance as Connection, StatementSyncInstance } from '@photostructure/sqlite';

const PARAMETER = /(?<=@)\w+/g;

/** The driver would drop all that follows a NUL character, and a container's log may hold one. */
export function withoutNul(text: string): string {
  return text.replaceAll('\0', '\uFFFD');
}

/** A prepared statement that takes its `@name` parameters from an object, which may hold other keys too. */
export class Statement {
  readonly #prepared: StatementSyncInstance;
  readonly #names: string[];

  constructor(connection: Connection, sql: string) {
    this.#prepared = connection.prepare(sql);
    this.#names = [...new Set(sql.match(PARAMETER))];
  }

  all<Row>(parameters: object): Row[] {
    return this.#prepared.all(this.#valuesIn(parameters)) as Row[];
  }

  run(parameters: object = {}): void {
    this.#prepared.run(this.#valuesIn(parameters));
  }

  #valuesIn(parameters: object): Record<string, unknown> {
    const values: Record<string, unknown> = {};
    for (const name of this.#names) {
      // The driver would bind NULL.
      if (!(name in parameters)) throw new RangeError(`The SQL parameter @${name} is missing.`);
      const value = (parameters as Record<string, unknown>)[name];
      values[name] = typeof value === 'string' ? withoutNul(value) : value;
    }
    return values;
  }
}
