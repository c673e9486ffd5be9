import { parseCookie, stringifySetCookie } from 'cookie';

/** The cookies of the server at one address. */
export class Cookies {
  readonly #secure: boolean;
  readonly #prefix: string;

  constructor({ protocol, port }: URL) {
    this.#secure = protocol === 'https:';
    // __Host- keeps a neighbouring subdomain from setting them. The port is there because cookies ignore it.
    this.#prefix = `${this.#secure ? '__Host-' : ''}probedeck-${port && `${port}-`}`;
  }

  /** By their short names, oldest first. */
  read(headers: Headers): Map<string, string> {
    const ours = Object.entries(parseCookie(headers.get('cookie') ?? '')).filter(
      ([name]) => name.startsWith(this.#prefix) && /^[\w-]+$/.test(name),
    );
    return new Map(ours.map(([name, value = '']) => [name.slice(this.#prefix.length), value]));
  }

  /** Lax, not Strict: a link in an alert, and the way back from the provider, come from other sites. */
  set(name: string, value: string, lifeMs: number): string {
    return stringifySetCookie(this.#prefix + name, value, {
      path: '/',
      httpOnly: true,
      sameSite: 'lax',
      secure: this.#secure,
      maxAge: Math.ceil(lifeMs / 1000),
    });
  }

  clear(name: string): string {
    return this.set(name, '', 0);
  }
}
