import type { Database } from '../history/database';
import type { Source } from '../sources/source';
import type { Board } from './board';

/** The insides of a deck, past any viewer's rights. They are for the metrics and the webhook, and never for a route. */
export interface Workings {
  source: Source;
  board: Board;
  database: Database;
}
