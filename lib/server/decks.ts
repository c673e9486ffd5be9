import type { Deck } from './deck';

/** The sources that one server shows. */
export class Decks {
  /** The one that it was started with. */
  readonly home: Deck;

  constructor(home: Deck) {
    this.home = home;
  }

  /** The one that a request asks for. */
  async of(_request: Request): Promise<Deck> {
    return this.home;
  }

  connected(): Deck[] {
    return [this.home];
  }

  stop(): void {
    this.home.stop();
  }
}
