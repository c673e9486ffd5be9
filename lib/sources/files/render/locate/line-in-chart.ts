import { basename, dirname, join, sep } from 'node:path';
import { isJsonObject, listAt, stringAt, valueAt, type FieldPath } from '../../../../model/collections/json';
import { uniqueBy } from '../../../../model/collections/some';
import { probeKey, type ProbeType } from '../../../../model/probe/probe';
import type { Checkout } from '../checkout';
import { layersIn, partOf, type Excerpt } from '../excerpt';
import { CHART_FILE } from '../helm/chart-files';
import { excerptsAt } from '../owners/owner-parts';
import type { Chart, SourceObject } from '../target';
import { lineAmong, type FileLine } from './line-among';
import { blockAt, containerLines, type TemplateLine } from './template-lines';

interface Wanted {
  container: FieldPath;
  probe: ProbeType | null;
  fields: readonly string[];
}

/** The values as the object's template sees them. A subchart's are its own, and then those under its name. */
function layersFor(checkout: Checkout, { entry, file }: SourceObject, chart: Chart): Excerpt[] {
  const names = (entry.template ?? '').split('/templates/')[0]?.split('/charts/').slice(1) ?? [];
  if (names.length === 0) return chart.layers;
  const own = join(file.slice(0, file.lastIndexOf(`${sep}templates${sep}`)), 'values.yaml');
  const defaults = file.includes(`${sep}templates${sep}`) && checkout.isFile(own) ? layersIn(checkout, own) : [];
  return [...defaults, ...chart.layers.map((layer) => partOf(layer, names))];
}

/** A template may leave its pod to a helper. */
function containerIn(
  checkout: Checkout,
  inputs: ReadonlySet<string>,
  template: string,
  list: string,
  name: string,
): { file: string; lines: TemplateLine[] } {
  const isHelper = (path: string): boolean => basename(path).startsWith('_') && dirname(path) === dirname(template);
  const helpers = [...inputs].filter(isHelper);
  for (const file of [template, ...helpers]) {
    const lines = containerLines(checkout.text(file), list, name);
    if (lines.length > 0) return { file, lines };
  }
  return { file: template, lines: [] };
}

function setAt(layers: Excerpt[], path: string[]): Excerpt[] {
  return layers.map((layer) => partOf(layer, path)).filter(({ value }) => value !== undefined);
}

/** An Application's parameters are stronger than any values. */
function parametersOf({ target }: SourceObject, isWanted: (name: string) => boolean): Excerpt[] {
  const lists = target?.owner ? excerptsAt(target.owner, ['helm', 'parameters']) : [];
  return lists.flatMap((list) =>
    listAt(list.value, []).flatMap((each, index) =>
      isWanted(stringAt(each, ['name']) ?? '') ? partOf(list, [String(index)]) : [],
    ),
  );
}

function pathsNaming(probe: ProbeType, value: unknown, above: string[] = []): string[][] {
  if (!isJsonObject(value)) return [];
  return Object.entries(value).flatMap(([key, inner]) => {
    if (!key.toLowerCase().includes(probe)) return pathsNaming(probe, inner, [...above, key]);
    return [[...above, key, ...['probe', 'spec'].filter((wrapper) => isJsonObject(valueAt(inner, [wrapper])))]];
  });
}

/** How well a key of the values explains a rendered probe. It counts only above 0. */
function likeness(
  path: string[],
  layers: Excerpt[],
  rendered: unknown,
  template: string | null,
  names: string,
): number {
  const merged: object = Object.assign(
    {},
    ...setAt(layers, path).map(({ value }) => (isJsonObject(value) ? value : {})),
  );
  const numbers = Object.entries(merged).filter(([key]) => typeof valueAt(rendered, [key]) === 'number');
  if (numbers.some(([key, value]) => valueAt(rendered, [key]) !== Number(value))) return 0;
  // A packaged subchart's templates are not at hand.
  const isMentioned = template === null || template.includes(`.Values.${path.join('.')}`);
  const isFilled = Object.keys(merged).length > 0;
  if (rendered ? !isFilled || !(isMentioned || numbers.length > 0) : !isMentioned) return 0;
  const named = path.slice(0, -1).filter((key) => names.includes(key.toLowerCase()));
  return 1 + 4 * Number(isMentioned) + named.length + Number(isFilled);
}

/** In the values where the template takes the probe from them, and otherwise in the template. */
export function lineInChart(
  checkout: Checkout,
  object: SourceObject,
  chart: Chart,
  inputs: ReadonlySet<string>,
  wanted: Wanted,
): FileLine {
  const { entry } = object;
  const { container, probe, fields } = wanted;
  const name = String(valueAt(entry.manifest, [...container, 'name']));
  const { file, lines } = containerIn(checkout, inputs, object.file, String(container.at(-2)), name);
  if (!probe) return { file, line: lines[0]?.number ?? 1 };
  const heading = lines.find(({ text }) => text.trimStart().startsWith(`${probeKey(probe)}:`));
  const block = heading ? blockAt(lines, heading) : [];
  const own = block.find(({ text }) => fields.some((field) => text.trimStart().startsWith(`${field}:`)));
  const inTemplate = { file, line: (own ?? heading ?? lines[0])?.number ?? 1 };
  const rendered = valueAt(entry.manifest, [...container, probeKey(probe)]);
  const takesValues = (own ? [own] : block).some(({ text }) => /\{\{(?!-? ?end\b)/.test(text));
  if (heading && rendered && !takesValues) return inTemplate;

  const layers = layersFor(checkout, object, chart);
  const key = /\.Values\.([\w.]+)/.exec(own?.text ?? '')?.[1]?.split('.');
  const isWanted = (name: string): boolean =>
    key ? name === key.join('.') : name.toLowerCase().includes(probe) && fields.some((field) => name.endsWith(field));
  const direct = lineAmong([...(key ? setAt(layers, key) : []), ...parametersOf(object, isWanted)], []);
  if (direct) return direct;
  const scope = basename(file) === CHART_FILE ? null : lines.map(({ text }) => text).join('\n') || checkout.text(file);
  const names = `${name} ${entry.template?.split('/templates/').at(-1)}`.toLowerCase();
  const [best] = uniqueBy(
    layers.flatMap(({ value }) => pathsNaming(probe, value)),
    String,
  )
    .map((path) => ({ path, score: likeness(path, layers, rendered, scope, names) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score);
  return (best && lineAmong(setAt(layers, best.path), fields)) ?? inTemplate;
}
