import type { Identity } from '../model/api/people';

export interface Session {
  identity: Identity;
  /** Aborts when it expires or is signed out. Null where a proxy keeps the session. */
  ended: AbortSignal | null;
}

/** A way to tell who is asking. The CLI makes it, so that the gate and the routes share its sessions. */
export interface SignIn {
  /** Throws `unauthenticated` for nobody, and `forbidden` for a name that is refused. */
  sessionOf(headers: Headers): Promise<Session>;
  /** Null where a proxy signs people in and out. */
  pages: SignInPages | null;
}

export interface SignInPages {
  /** Where to send a browser that asked for this page without a session. */
  signInUrlFor(page: URL): string;
  /** Handles every path under /auth/. */
  respond(request: Request): Promise<Response>;
}
