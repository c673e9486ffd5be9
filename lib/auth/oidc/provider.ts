import * as client from 'openid-client';
import type { Identity } from '../../model/api/people';
import type { OidcSettings } from '../../config/sign-in-settings';
import { RequestCache } from '../../sources/request-cache';
import { identityFrom, needsUserInfo, type Claims } from './claims';
import { explain } from './provider-errors';

const DISCOVERY_LIFE_MS = 60_000;
/** Servers refuse an address of 8 kB, and a token that lists many groups is longer. */
const MAX_HINT_LENGTH = 4000;

/** What ties the provider's answer to the browser that asked. */
export interface Challenge {
  state: string;
  nonce: string;
  verifier: string;
}

export function newChallenge(): Challenge {
  return { state: client.randomState(), nonce: client.randomNonce(), verifier: client.randomPKCECodeVerifier() };
}

/** In the body where that is offered: providers disagree on how Basic encodes a secret. */
function clientAuthentication(secret: string): client.ClientAuth {
  return (server, ...rest) => {
    const inBody = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    return (inBody ? client.ClientSecretPost : client.ClientSecretBasic)(secret)(server, ...rest);
  };
}

/** The OpenID provider. Only signing in and out needs it, so an outage there ends no session. */
export class Provider {
  readonly #settings: OidcSettings;
  readonly #secret: string;
  readonly #timeoutSeconds: number;
  readonly #discovery = new RequestCache<client.Configuration>(DISCOVERY_LIFE_MS);

  constructor(settings: OidcSettings, clientSecret: string, timeoutSeconds = 10) {
    this.#settings = settings;
    this.#secret = clientSecret;
    this.#timeoutSeconds = timeoutSeconds;
  }

  /** Rejects if nobody could sign in now. */
  check(): Promise<void> {
    return this.#withConfiguration(() => {});
  }

  signInAddress({ state, nonce, verifier }: Challenge, callback: URL): Promise<URL> {
    return this.#withConfiguration(async (configuration) =>
      client.buildAuthorizationUrl(configuration, {
        redirect_uri: callback.href,
        scope: [...new Set(['openid', ...this.#settings.scopes])].join(' '),
        state,
        nonce,
        code_challenge: await client.calculatePKCECodeChallenge(verifier),
        code_challenge_method: 'S256',
      }),
    );
  }

  /** Takes the address that the provider sent the browser back to. */
  redeem({ state, nonce, verifier }: Challenge, callback: URL): Promise<{ identity: Identity; idToken: string }> {
    return this.#withConfiguration(async (configuration) => {
      const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
      const tokens = await client.authorizationCodeGrant(configuration, callback, checks);
      const claims = tokens.claims();
      if (!claims || !tokens.id_token) throw new Error('it sent no ID token');
      const sources: Claims[] = [claims];
      if (needsUserInfo(this.#settings, claims) && configuration.serverMetadata().userinfo_endpoint)
        sources.push(await client.fetchUserInfo(configuration, tokens.access_token, claims.sub));
      return { identity: identityFrom(this.#settings, sources), idToken: tokens.id_token };
    });
  }

  /** Null for a provider that offers no sign-out. */
  signOutAddress(idToken: string | undefined, afterwards: URL): Promise<URL | null> {
    return this.#withConfiguration((configuration) => {
      if (!configuration.serverMetadata().end_session_endpoint) return null;
      return client.buildEndSessionUrl(configuration, {
        post_logout_redirect_uri: afterwards.href,
        ...(idToken && idToken.length <= MAX_HINT_LENGTH && { id_token_hint: idToken }),
      });
    });
  }

  async #withConfiguration<Result>(
    use: (configuration: client.Configuration) => Result | Promise<Result>,
  ): Promise<Result> {
    try {
      return await use(await this.#discover());
    } catch (error) {
      throw explain(error, this.#settings.issuer);
    }
  }

  #discover(): Promise<client.Configuration> {
    const issuer = new URL(this.#settings.issuer);
    return this.#discovery.get(issuer.href, () =>
      client.discovery(issuer, this.#settings.clientId, {}, clientAuthentication(this.#secret), {
        timeout: this.#timeoutSeconds,
        // The config allows plain HTTP on loopback alone.
        execute: issuer.protocol === 'http:' ? [client.allowInsecureRequests] : [],
      }),
    );
  }
}
