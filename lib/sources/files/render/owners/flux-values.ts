import { join } from 'node:path';
import { listAt, stringAt, valueAt } from '../../../../model/collections/json';
import type { Checkout } from '../checkout';
import { excerptsIn, excerptsInText, layersIn, partOf, type Excerpt } from '../excerpt';
import type { Values } from '../helm/chart-source';
import { filesNamedIn } from '../kustomize/references';
import { RenderError } from '../render-error';
import type { Chart, Owner, SourceObject } from '../target';
import { dataOf, referredTo } from './flux-references';
import { specOf, type OwnerContext } from './owner-parts';

/** Most other single values are passwords, which no checkout has. */
const MAY_BEAR_ON_PROBES =
  /probe|liveness|readiness|startup|health|timeout|threshold|delay|period|(?:container|target|^service\.|^)port/i;

type ValuesFrom = { values: Values[] } & Pick<Chart, 'flags' | 'secretValues' | 'unreadSources'>;

/** Where a ConfigMap's text is written: in its manifest, or in the file that a generator makes it from. */
function layersOf({ excerpts, file }: SourceObject, key: string, text: string, checkout: Checkout): Excerpt[] {
  const written = excerpts.flatMap((excerpt) => excerptsInText(partOf(excerpt, ['data', key])));
  if (written.length > 0 || !file.endsWith('kustomization.yaml')) return written;
  const named = excerptsIn(checkout, file).flatMap(({ value }) => filesNamedIn(value));
  const path = named.map((name) => join(file, '..', name)).find((each) => checkout.text(each) === text);
  return path ? layersIn(checkout, path) : [];
}

/** Whether `--values` sets this value, or with no path, any value. */
function isGiven(checkout: Checkout, targetPath: string | undefined): boolean {
  const path = targetPath?.split(/[.[\]]/).filter(Boolean);
  return checkout.givenValues
    .flatMap((file) => checkout.yaml(file).entries)
    .some(({ manifest }) => (path ? valueAt(manifest, path) !== undefined : Object.keys(manifest).length > 0));
}

/** Throws for a source that cannot be read and may bear on probes, unless `--values` stands in for it. */
export function valuesFrom(owner: Owner, context: OwnerContext): ValuesFrom {
  const { checkout } = context;
  const found: ValuesFrom = { values: [], flags: [], secretValues: [], unreadSources: [] };
  for (const reference of listAt(specOf(owner), ['valuesFrom'])) {
    const object = referredTo(reference, owner, context);
    const key = stringAt(reference, ['valuesKey']) ?? 'values.yaml';
    const text = object && dataOf(object)?.get(key);
    const targetPath = stringAt(reference, ['targetPath']);
    if (text && stringAt(reference, ['kind']) === 'Secret')
      found.secretValues.push(targetPath ? JSON.stringify({ [targetPath]: text }) : text);
    if (object && text !== undefined) {
      if (targetPath) found.flags.push(`--set=${targetPath}=${text}`);
      else found.values.push({ text, layers: layersOf(object, key, text, checkout) });
      continue;
    }
    // An optional one that is here, but encrypted, is used all the same.
    const isUsed = object !== undefined || !valueAt(reference, ['optional']);
    if (targetPath ? !MAY_BEAR_ON_PROBES.test(targetPath) : !isUsed) continue;
    const name = `${stringAt(reference, ['kind'])} ${stringAt(reference, ['name'])}`;
    if (!isGiven(checkout, targetPath)) {
      const [what, pronoun] = targetPath ? [targetPath, 'it'] : ['values', 'them'];
      throw new RenderError(
        `it takes ${what} from ${name}, which cannot be read here, so give ${pronoun} with --values`,
      );
    }
    found.unreadSources.push(name);
  }
  return found;
}
