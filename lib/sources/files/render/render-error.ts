/** Why a target cannot be rendered. The message is a clause that says what to do, and never quotes a value. */
export class RenderError extends Error {
  override readonly name: string = 'RenderError';
  /** Where the fault is, if that is known more exactly than the target's own file. */
  readonly place: { file: string; line?: number } | undefined;

  constructor(reason: string, place?: RenderError['place']) {
    super(reason);
    this.place = place;
  }
}

/** It is reported once, however many targets need the program. */
export class MissingProgram extends RenderError {
  override readonly name = 'MissingProgram';
}

/** Any other error is a bug, and is thrown again. */
export function asRenderError(error: unknown): RenderError {
  if (error instanceof RenderError) return error;
  throw error;
}
