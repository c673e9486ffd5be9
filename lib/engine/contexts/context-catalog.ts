import type { ContextRestrictions } from '../../model/api/context';
import { isProbedeckError, ProbedeckError } from '../../model/api/errors';
import { truncate } from '../../model/text/format';
import { listContexts, type KnownContext, type KubeconfigOptions } from '../../sources/cluster/kubeconfig/kubeconfig';
import type { ContextSettings, ContextsOffered } from '../../config/context-settings';
import { describeUnknownContexts, restrictionsOf } from './restrictions';

export interface ContextCatalogOptions {
  kubeconfig: KubeconfigOptions;
  /** The context that the server was started with. Null for files. */
  home: string | null;
  offer: ContextsOffered;
  settings: ReadonlyMap<string, ContextSettings>;
}

export interface ContextEntry {
  name: string;
  restrictions: ContextRestrictions;
}

/** Without sign-in, whoever names a context on the command line expects the token to reach no other. */
export function chooseOffer(
  asked: ContextsOffered | null,
  { pinned, signIn }: { pinned: boolean; signIn: boolean },
): ContextsOffered {
  if (signIn) return asked === 'home' ? 'home' : 'listed';
  return asked ?? (pinned ? 'home' : 'all');
}

/** The contexts that a server offers. The kubeconfig is read each time, so a new context needs no restart. */
export class ContextCatalog {
  readonly #options: ContextCatalogOptions;

  constructor(options: ContextCatalogOptions) {
    this.#options = options;
  }

  /** The home context comes first. Files have none. */
  entries(): ContextEntry[] {
    const { home, offer, settings } = this.#options;
    if (home === null) return [];
    const known = this.#known();
    const others = known
      .map(({ name }) => name)
      .filter((name) => name !== home && (offer === 'all' || (offer === 'listed' && settings.has(name))));
    return [home, ...others.sort()].map((name) => ({ name, restrictions: restrictionsOf(name, known, settings) }));
  }

  /** A context that exists and is not offered gets the same error as one that does not exist. */
  entry(name: string): ContextEntry {
    const found = this.entries().find((entry) => entry.name === name);
    if (found) return found;
    const message = `This server offers no context "${truncate(name, 200)}". ${this.#whatIsOffered()}`;
    throw new ProbedeckError('unknown-context', message);
  }

  /** A warning about the config file, for the log at startup. */
  warning(): string | null {
    const { home, settings } = this.#options;
    const unknown = home === null ? null : describeUnknownContexts(this.#known(), settings);
    return unknown && `${unknown} Until that is fixed, every context that the file does not list is protected.`;
  }

  #known(): KnownContext[] {
    const { home, kubeconfig } = this.#options;
    let known: KnownContext[] = [];
    try {
      known = listContexts(kubeconfig);
    } catch (error) {
      // The file may be half written, or gone. What is connected goes on without it.
      if (!isProbedeckError(error)) throw error;
    }
    // No file holds the context of a service account.
    return home === null || known.some(({ name }) => name === home) ? known : [...known, { name: home, server: null }];
  }

  #whatIsOffered(): string {
    const { home, offer } = this.#options;
    if (home === null) return 'It shows files.';
    if (offer === 'home') return `It shows only "${home}".`;
    return `Check the name against ${offer === 'all' ? 'the kubeconfig' : 'the contexts that the config file lists'}.`;
  }
}
