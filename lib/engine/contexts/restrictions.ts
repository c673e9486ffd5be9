import type { ContextRestrictions } from '../../model/api/context';
import { listOf } from '../../model/text/format';
import type { KnownContext } from '../../sources/cluster/kubeconfig/kubeconfig';
import type { ContextSettings } from '../../config/context-settings';

type Settings = ReadonlyMap<string, ContextSettings>;

const WORDS: Record<keyof ContextRestrictions, string> = { readOnly: 'read-only', protected: 'protected' };

/** Says which names the config file restrictions although the kubeconfig lacks them, if any. */
export function describeUnknownContexts(known: KnownContext[], settings: Settings): string | null {
  const unknown = [...settings]
    .filter(([name, own]) => (own.readOnly || own.protected) && !known.some((context) => context.name === name))
    .map(([name]) => `"${name}"`);
  return unknown.length > 0
    ? `The config file restricts ${listOf(unknown)}, which the kubeconfig does not have.`
    : null;
}

/** A context that does not set a restriction itself has it if any other for the same server does. */
function restrictionOf(
  restriction: keyof ContextRestrictions,
  name: string,
  known: KnownContext[],
  settings: Settings,
): string | null {
  const own = settings.get(name)?.[restriction];
  if (own !== undefined) return own ? `The context "${name}" is ${WORDS[restriction]}.` : null;
  const server = known.find((context) => context.name === name)?.server;
  const twin = server && known.find((other) => other.server === server && settings.get(other.name)?.[restriction]);
  return twin
    ? `The context "${name}" uses the same API server as "${twin.name}", which is ${WORDS[restriction]}.`
    : null;
}

/** A stray name may be a misspelling of any context that is not listed, so all of those ask first. */
export function restrictionsOf(name: string, known: KnownContext[], settings: Settings): ContextRestrictions {
  const unknown = settings.has(name) ? null : describeUnknownContexts(known, settings);
  return {
    readOnly: restrictionOf('readOnly', name, known, settings),
    protected:
      restrictionOf('protected', name, known, settings) ??
      (unknown && `${unknown} That may be a misspelling of "${name}", so this context is protected.`),
  };
}
