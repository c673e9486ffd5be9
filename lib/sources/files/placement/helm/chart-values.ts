import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { isJsonObject } from '../../../../model/collections/json';
import { editBetween } from '../../../../model/probe/probe-edit';
import type { Checkout } from '../../render/checkout';
import { prepare, renderPrepared } from '../../render/render-target';
import { runProgram } from '../../render/run-program';
import type { Chart, Rendering } from '../../render/target';
import { containerIn } from '../goal';
import type { Search } from '../search';
import { referencesIn } from './template-references';
import type { ValuesSearch } from './values-search';

/** Helm runs a chart's templates in reverse order of their names, so this one sees the values before any is changed. */
const VALUES_TEMPLATE = 'templates/zzz-probedeck-values.yaml';
const PRINT_VALUES = '{ "kind": "ProbedeckValues", "values": {{ toJson .Values }} }';
const MAX_ARCHIVE_BYTES = 64 * 2 ** 20;

/** A tar file has the text of its templates as it is, which is all that is needed. */
function templateTextOf(checkout: Checkout, path: string): string {
  if (!path.endsWith('.tgz')) return /\.(?:ya?ml|tpl)$/.test(path) ? checkout.text(path) : '';
  try {
    return gunzipSync(checkout.bytes(path), { maxOutputLength: MAX_ARCHIVE_BYTES }).toString();
  } catch {
    return '';
  }
}

/** Helm names the template of a subchart "web/charts/cache/templates/pod.yaml", with its alias if it has one. */
function scopeOf(template = ''): string[] {
  return (template.split('/templates/')[0] ?? '').split('/charts/').slice(1);
}

/** Has Helm say what the values come to, with those of subcharts and all layers. Null where it cannot. */
export async function valuesSearchFor(search: Search, chart: Chart): Promise<ValuesSearch | null> {
  const { draft, goal } = search;
  const renderAs = (source: Chart, checkout: Checkout): Promise<Rendering> => {
    const target = { ...goal.rendering.target, source };
    return renderPrepared(target, prepare(target, checkout, runProgram));
  };
  const checkout = draft.repository.checkoutWith(draft.texts);
  const printing = new Map([...draft.texts, [checkout.resolve(join(chart.folder, VALUES_TEMPLATE)), PRINT_VALUES]]);
  const { objects } = await renderAs({ ...chart, postRenderers: [] }, draft.repository.checkoutWith(printing));
  const values = objects.find(({ entry }) => entry.manifest.kind === 'ProbedeckValues')?.entry.manifest.values;
  const container = containerIn(goal.rendering, goal);
  if (!isJsonObject(values) || !container) return null;

  const references = referencesIn([...goal.rendering.inputs].map((path) => templateTextOf(checkout, path)));
  // A schema would refuse the markers. The edit itself is proved with it.
  const flags = [...chart.flags, '--skip-schema-validation'];
  return {
    chart: { values, references, scope: scopeOf(goal.object.entry.template) },
    container: { ...container, name: goal.container },
    render: (marked) =>
      search.limited(async () => {
        const layer = JSON.stringify(editBetween(values, marked as object));
        return containerIn(await renderAs({ ...chart, flags, values: [...chart.values, layer] }, checkout), goal);
      }),
  };
}
