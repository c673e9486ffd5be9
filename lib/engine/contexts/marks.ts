import type { ContextRestrictions } from '../../model/api/context';
import { listOf } from '../../model/text/format';
import type { KnownContext } from '../../sources/cluster/kubeconfig/kubeconfig';
import type { ContextSettings } from '../../config/context-settings';

type Settings = ReadonlyMap<string, ContextSettings>;

const WORDS: Record<keyof ContextRestrictions, string> = { readOnly: 'read-only', protected: 'protected' };

/** Says which names the config file marks although the kubeconfig lacks them, if any. */
export function describeStrayMarks(known: KnownContext[], settings: Settings): string | null {
  const strays = [...settings]
    .filter(([name, own]) => (own.readOnly || own.protected) && !known.some((context) => context.name === name))
    .map(([name]) => `"${name}"`);
  return strays.length > 0 ? `The config file marks ${listOf(strays)}, which the kubeconfig does not have.` : null;
}

/** A context that does not set a mark itself has it if any other for the same server does. */
function markOf(
  mark: keyof ContextRestrictions,
  name: string,
  known: KnownContext[],
  settings: Settings,
): string | null {
  const own = settings.get(name)?.[mark];
  if (own !== undefined) return own ? `The context "${name}" is ${WORDS[mark]}.` : null;
  const server = known.find((context) => context.name === name)?.server;
  const twin = server && known.find((other) => other.server === server && settings.get(other.name)?.[mark]);
  return twin ? `The context "${name}" leads to the same server as "${twin.name}", which is ${WORDS[mark]}.` : null;
}

/** A stray name may be a misspelling of any context that is not listed, so all of those ask first. */
export function marksOf(name: string, known: KnownContext[], settings: Settings): ContextRestrictions {
  const strays = settings.has(name) ? null : describeStrayMarks(known, settings);
  return {
    readOnly: markOf('readOnly', name, known, settings),
    protected:
      markOf('protected', name, known, settings) ??
      (strays && `${strays} That may mean the context "${name}", so it is protected.`),
  };
}
