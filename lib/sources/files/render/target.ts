import type { Entry } from '../../../formats/format';
import type { JsonObject } from '../../../model/collections/json';
import type { Excerpt } from './excerpt';
import type { RenderError } from './render-error';

// Every path here is absolute.

/** An object that is written in a file, or was rendered. */
export interface SourceObject {
  entry: Entry;
  /** Its manifest or its template. For a packaged subchart, the Chart.yaml that brings it in. */
  file: string;
  /** Its manifest, then the Kustomize patches and JSON patch operations that name it, strongest last. No template. */
  excerpts: Excerpt[];
  /** Null for one that is used as it is written. */
  target: Target | null;
}

/** The Argo CD or Flux object that deploys a target. */
export interface Owner {
  kind: 'Application' | 'HelmRelease' | 'Kustomization';
  name: string;
  namespace: string | undefined;
  object: SourceObject;
  /** Of the part that describes the target: `spec`, `spec.source` or one of `spec.sources`. */
  path: string[];
}

/** The fields of a kustomization that an owner puts over what it deploys. */
export interface Overlay {
  fields: JsonObject;
  /** Where its list of patches is written, or would be. */
  patches: Excerpt[];
}

export interface Chart {
  type: 'chart';
  folder: string;
  release: string;
  /** Where the values are written, strongest last, from the chart's own values.yaml on. */
  layers: Excerpt[];
  /** The text of each `--values`. */
  values: string[];
  /** The YAML of the values that come from Secrets. */
  secretValues: string[];
  /** Flux's `valuesFiles` take the place of the chart's own values.yaml. */
  usesDefaults: boolean;
  /** Each is whole, as `--set=a=1` is. Those that set values are stronger than every layer. */
  flags: string[];
  postRenderers: Overlay[];
  /** The ConfigMaps and Secrets that `--values` stands in for: "Secret web". */
  unreadSources: string[];
}

/** Flux's post-build variables. */
export interface Variables {
  values: ReadonlyMap<string, string>;
  /** A Secret, or a ConfigMap that cannot be read here, may set others. */
  isPartial: boolean;
}

export interface Kustomization {
  type: 'kustomization';
  /** One that Flux deploys may have no kustomization.yaml. */
  folder: string;
  overlay: Overlay | null;
  variables: Variables | null;
}

/** One thing to render: a chart with one set of values, or a kustomization. */
export interface Target {
  id: string;
  /** From the top of the checkout: "overlays/prod", "charts/web/values-prod.yaml", "clusters/prod/apps.yaml > web". */
  environment: string;
  /** The top of the checkout. */
  root: string;
  /** The file that makes it a target: a kustomization, a Chart.yaml, a values file, or its owner's. */
  file: string;
  owner: Owner | null;
  /** For the objects that name none. */
  namespace: string | undefined;
  /** An error where the owner's source cannot be rendered. */
  source: Chart | Kustomization | RenderError;
}

export interface Rendering {
  target: Target;
  /** All the files that it reads, but for its owner's. */
  inputs: ReadonlySet<string>;
  objects: SourceObject[];
  /** With a problem there are no objects. */
  problem: RenderError | null;
}

/** A target whose files have been read, and whose program has not run yet. */
export interface Prepared {
  inputs: ReadonlySet<string>;
  /** Those of the inputs that mean nothing by themselves. */
  parts: readonly string[];
  /** Rejects with a RenderError. */
  render(): Promise<SourceObject[]>;
}
