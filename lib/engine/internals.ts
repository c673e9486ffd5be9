import type { Database } from '../history/database';
import type { Source } from '../sources/source';
import type { Auditor } from './indexes/auditor';
import type { ContainerIndex } from './indexes/container-index';

/** The parts of an engine that the metrics and the webhook read. They check no permissions, so no route may use them. */
export interface EngineInternals {
  source: Source;
  index: ContainerIndex;
  auditor: Auditor;
  database: Database;
}
