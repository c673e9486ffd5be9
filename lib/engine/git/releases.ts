import { basename, join } from 'node:path';
import { isJsonObject } from '../../model/collections/json';
import { uniqueBy } from '../../model/collections/some';
import { isInside } from '../../sources/files/render/checkout';
import { CHART_FILE, isEnvironmentValues } from '../../sources/files/render/helm/chart-files';
import type { Chart, Rendering, SourceObject, Target } from '../../sources/files/render/target';
import type { Markers, Origin } from './markers';
import type { RenderedCommit } from './rendered-commit';

// A chart names its objects after its release. So for a release that no Application or HelmRelease in the checkout
// describes, charts are rendered again with the name from the cluster.

const MAX_VALUES_FILES = 50;

type ChartTarget = Target & { source: Chart };
type ChartRendering = Rendering & { target: ChartTarget };

export function isLoneChart({ target }: Pick<SourceObject, 'target'>): boolean {
  return target !== null && !target.owner && 'layers' in target.source;
}

/** Whatever the tag, since Git may be ahead of the cluster. */
export function hasImageOf({ containers }: Markers, { entry }: SourceObject): boolean {
  const text = JSON.stringify(entry.manifest);
  return containers.some(({ image }) => {
    const name = image.replace(/(?::[\w.-]{1,128})?(?:@[\w:]{1,200})?$/, '');
    return [':', '@', '"'].some((end) => text.includes(`"${name}${end}`));
  });
}

/** The likeliest first, so that a repository of many charts need not be rendered whole for each release. */
function chartsByLikelihood(charts: ChartRendering[], markers: Markers, release: string): ChartRendering[][] {
  const { kind, name } = markers.target;
  const ofKind = ({ objects }: Rendering): SourceObject[] =>
    objects.filter(({ entry }) => entry.manifest.kind === kind);
  const isNamed = ({ target }: ChartRendering): boolean =>
    [basename(target.source.folder), target.source.release].some((word) => `${name} ${release}`.includes(word));
  const hasImage = (chart: Rendering): boolean => ofKind(chart).some((object) => hasImageOf(markers, object));
  return [
    charts.filter(isNamed),
    charts.filter((chart) => !isNamed(chart) && hasImage(chart)),
    charts.filter((chart) => !isNamed(chart) && !hasImage(chart) && ofKind(chart).length > 0),
  ];
}

/** Those outside the chart that `helm -f` may be given: most of their keys are the chart's. */
function valuesFilesFor(commit: RenderedCommit, { source }: ChartTarget, release: string): string[] {
  const defaults = source.layers[0]?.value;
  const fitting = commit.plainFiles.filter(({ reading: { entries } }) => {
    const keys = entries.flatMap(({ manifest }) => Object.keys(manifest));
    const known = keys.filter((key) => isJsonObject(defaults) && Object.hasOwn(defaults, key));
    return known.length > keys.length / 2 && !keys.includes('apiVersion');
  });
  const paths = fitting.map(({ path }) => path);
  const mentioning = (word: string): string[] =>
    paths.filter((path) => path.slice(commit.repository.root.length).includes(word));
  const narrowest = [mentioning(release), mentioning(basename(source.folder)), paths].find(({ length }) => length > 0);
  return narrowest?.slice(0, MAX_VALUES_FILES) ?? [];
}

/** Its `file` is the Chart.yaml or a values file. */
function renderRelease(commit: RenderedCommit, target: ChartTarget): Promise<Rendering | null> {
  const { file, namespace, source } = target;
  const id = `${source.folder} ${file} > ${namespace}/${source.release}`;
  return commit.once([id], () => commit.repository.render({ ...target, id }));
}

/** Each rendering of a chart that `fits`, with each values file that the release may have. */
export async function releasesOf(
  commit: RenderedCommit,
  markers: Markers,
  { folders, release, valuesFile }: Origin & { release: string },
  fits: (object: SourceObject) => boolean,
): Promise<Rendering[]> {
  const namespace = (markers.deployer?.tool === 'helm' && markers.deployer.namespace) || markers.target.namespace;
  const charts = commit.repository.renderings.filter((each): each is ChartRendering => 'layers' in each.target.source);
  const named = charts.filter(({ target }) => folders.some((folder) => join(folder, '.') === target.source.folder));
  const filesOf = (target: ChartTarget): string[] => {
    const { folder } = target.source;
    if (named.length > 0 && valuesFile !== undefined) return [valuesFile ?? join(folder, CHART_FILE)];
    // A chart that has an owner is not rendered with its other values files.
    const own = target.owner
      ? [
          join(folder, CHART_FILE),
          ...[...commit.repository.inputs].filter(
            (path) => isInside(folder, path) && isEnvironmentValues(folder, path),
          ),
        ]
      : [target.file];
    return [...own, ...valuesFilesFor(commit, target, release)];
  };

  for (const tier of named.length > 0 ? [named] : chartsByLikelihood(charts, markers, release)) {
    const tries = tier.flatMap(({ target }) => filesOf(target).map((file) => ({ target, file })));
    const renderings = await Promise.all(
      uniqueBy(tries, ({ target, file }) => [target.source.folder, file]).map(({ target, file }) =>
        renderRelease(commit, { ...target, owner: null, file, namespace, source: { ...target.source, release } }),
      ),
    );
    const fitting = renderings.flatMap((rendering) => (rendering?.objects.some(fits) ? rendering : []));
    if (fitting.length > 0) return fitting;
  }
  return [];
}
