import { ProbedeckError, type ErrorCode } from '../model/api/errors';
import type { Gap } from '../model/api/status';

/** A source has nothing to show, and these gaps are why. An audit still reports them. */
export class NothingRead extends ProbedeckError {
  readonly gaps: Gap[];

  constructor(code: ErrorCode, message: string, gaps: Gap[]) {
    super(code, message);
    this.gaps = gaps;
  }
}
