import type { Database } from '../history/database';
import type { Source } from '../sources/source';
import type { ContainerIndex } from './indexes/container-index';

/** The insides of an engine, past any viewer's rights. They are for the metrics and the webhook, and never for a route. */
export interface EngineInternals {
  source: Source;
  index: ContainerIndex;
  database: Database;
}
