import { join } from 'node:path';
import type { Checkout } from '../checkout';
import { postRender } from '../kustomize/post-render';
import { entriesIn } from '../output';
import { RenderError } from '../render-error';
import type { Run } from '../run-program';
import type { Chart, Prepared, SourceObject, Target } from '../target';
import { CHART_FILE, ChartFiles } from './chart-files';
import { helmError } from './helm-errors';

const STANDARD_SCHEMA = /^https?:\/\/json-schema\.org\/(?:draft-0[467]\/|draft\/20(?:19-09|20-12)\/)?schema#?$/;

/** Helm fetches what a schema refers to, from the network or from any file. An archive may hold such a schema. */
function mayReferOutside(name: string, bytes: Buffer): boolean {
  if (!name.endsWith('values.schema.json')) return /(?:^|\/)charts\/[^/]*\.tgz$/.test(name);
  let refers = false;
  try {
    JSON.parse(bytes.toString(), (key, value: unknown) => {
      if (typeof value !== 'string') return value;
      refers ||= key === '$schema' ? !STANDARD_SCHEMA.test(value) : /^\$\w*ref$/i.test(key) && !value.startsWith('#');
      return value;
    });
  } catch {
    return true;
  }
  return refers;
}

export function prepareChart(target: Target, chart: Chart, checkout: Checkout, run: Run): Prepared {
  const chartFiles = new ChartFiles(checkout, chart.folder);

  async function render(): Promise<SourceObject[]> {
    if (chartFiles.problem) throw chartFiles.problem;
    if (!/^[a-z0-9][a-z0-9.-]{0,52}$/.test(chart.release))
      throw new RenderError('its release name is not valid, so use up to 53 lower-case letters, digits and hyphens');
    const own = [...chartFiles.paths]
      .filter(([name]) => chart.usesDefaults || name !== 'values.yaml')
      .map(([name, path]) => [`chart/${name}`, checkout.bytes(path)] as const);
    const values = chart.values.map((text, index) => [`values-${index}.yaml`, text] as const);
    const flags = [
      '--skip-tests',
      `--namespace=${target.namespace ?? 'default'}`,
      ...(own.some(([name, bytes]) => mayReferOutside(name, bytes)) ? ['--skip-schema-validation'] : []),
      ...values.map(([name]) => `--values=${name}`),
      ...chart.flags,
    ];
    const outcome = await run({
      programs: [['helm', 'template', ...flags, '--', chart.release, './chart']],
      whenMissing: 'helm is not on PATH, so install Helm',
      files: new Map<string, Buffer | string>([...own, ...values]),
    });
    if ('errors' in outcome) throw helmError(outcome.errors, checkout, chart.folder, chartFiles);
    let objects = entriesIn(outcome.output).map((entry): SourceObject => ({
      entry,
      file: chartFiles.fileOf(entry.template ?? '') ?? join(chart.folder, CHART_FILE),
      excerpts: [],
      target,
    }));
    for (const overlay of chart.postRenderers) objects = await postRender(objects, overlay, run);
    return objects;
  }

  // A layer that is part of a document belongs to the owner's file.
  const valuesFiles = chart.layers.flatMap(({ file, path, inText }) => (path.length === 0 && !inText ? file : []));
  return {
    inputs: new Set([...chartFiles.paths.values(), ...valuesFiles]),
    parts: [...chartFiles.parts(), ...valuesFiles],
    render,
  };
}
