import { join } from 'node:path';
import type { Checkout } from '../checkout';
import { layersIn, type Excerpt } from '../excerpt';
import type { Chart } from '../target';

/** One `--values`: its text, and where that is written. */
export interface Values {
  text: string;
  layers: Excerpt[];
}

export function valuesInFile(checkout: Checkout, path: string): Values {
  return { text: checkout.text(path), layers: layersIn(checkout, path) };
}

/** `own` are stronger than the chart's values.yaml, and weaker than `--values`. */
export function chartIn(
  checkout: Checkout,
  folder: string,
  release: string,
  own: Values[],
  usesDefaults = true,
): Chart {
  const defaults = join(folder, 'values.yaml');
  const all = [...own, ...checkout.givenValues.map((path) => valuesInFile(checkout, path))];
  const layers = [
    ...(usesDefaults && checkout.isFile(defaults) ? layersIn(checkout, defaults) : []),
    ...all.flatMap((each) => each.layers),
  ];
  const values = all.map(({ text }) => text);
  return {
    type: 'chart',
    folder,
    release,
    layers,
    values,
    secretValues: [],
    usesDefaults,
    flags: [],
    postRenderers: [],
    unreadSources: [],
  };
}
