/** What is wrong at one place in a text. The message is a clause that never quotes the text. */
export class YamlError extends Error {
  readonly offset: number;

  constructor(offset: number, reason: string) {
    super(reason);
    this.offset = offset;
  }
}
