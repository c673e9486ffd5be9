import { resolve } from 'node:path';
import { listAt, stringAt, valueAt, type JsonObject } from '../../../../model/collections/json';
import type { Checkout } from '../checkout';
import { excerptsIn, excerptsInText, partOf, type Excerpt } from '../excerpt';
import { isInline } from './references';

/** In the order in which Kustomize applies them. */
export const PATCH_LISTS = ['patchesStrategicMerge', 'patches', 'patchesJson6902'];

/** A strategic merge patch, or one operation of a JSON patch. */
export interface Patch {
  excerpt: Excerpt;
  target: unknown;
}

/** `files` says where to look for the patches that are not inline. */
export function patchesIn(list: Excerpt, files?: { checkout: Checkout; folder: string }): Patch[] {
  return listAt(list.value, []).flatMap((listed, index) => {
    const item = partOf(list, [String(index)]);
    const name = typeof listed === 'string' && !isInline(listed) ? listed : stringAt(listed, ['path']);
    const excerpts =
      name && files
        ? excerptsIn(files.checkout, resolve(files.folder, name))
        : excerptsInText(typeof listed === 'string' ? item : partOf(item, ['patch']));
    return excerpts.map((excerpt) => ({ excerpt, target: valueAt(listed, ['target']) }));
  });
}

/** A pattern from a repository is never run. Of `web|api` and `web-.*`, only the plain words are compared. */
function fits(pattern: string | undefined, names: string[]): boolean {
  if (pattern === undefined) return true;
  if (/^[\w.-]+$/.test(pattern)) return names.includes(pattern);
  const choices = pattern.split('|').map((choice) => choice.match(/[\w-]{2,}/g) ?? []);
  return choices.some((words) => names.some((name) => words.every((word) => name.includes(word))));
}

function selects(selector: string | undefined, labels: unknown): boolean {
  const pairs = (selector ?? '').split(',').map((term) => /^\s*([\w./-]+)==?([\w.-]+)\s*$/.exec(term));
  return pairs.every((pair) => !pair || valueAt(labels, [pair[1] ?? '']) === pair[2]);
}

/** Whether a patch names an object, by its name as written, as rendered, or at a step in between. */
export function names({ excerpt, target }: Patch, rendered: JsonObject, writtenName = ''): boolean {
  const name = stringAt(rendered, ['metadata', 'name']) ?? '';
  const wanted = target ? stringAt(target, ['name']) : (stringAt(excerpt.value, ['metadata', 'name']) ?? '');
  const between = wanted && name.includes(wanted) && wanted.includes(writtenName || name) ? [wanted] : [];
  return (
    fits(stringAt(target ?? excerpt.value, ['kind']), [String(rendered.kind)]) &&
    fits(wanted, [name, writtenName, ...between]) &&
    selects(stringAt(target, ['labelSelector']), valueAt(rendered, ['metadata', 'labels'])) &&
    selects(stringAt(target, ['annotationSelector']), valueAt(rendered, ['metadata', 'annotations']))
  );
}
