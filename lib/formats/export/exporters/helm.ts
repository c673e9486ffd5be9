import type { Export, ExportFile } from '../../../model/api/export';
import { listOf } from '../../../model/text/format';
import { formatPath } from '../../../model/collections/json';
import type { Probe, ProbeType } from '../../../model/probe/probe';
import { isOfKind } from '../../../model/kubernetes/records';
import { shellQuote } from '../../../model/text/shell';
import { groupBy } from '../../../model/collections/some';
import { entriesOn, treeOf } from '../fields';
import { unsupportedText } from '../unsupported-text';
import { CONVENTIONS } from './helm-conventions';
import { comment, namer } from '../safe-text';
import { setCommandNotes } from '../set-command';
import { changedIn, containerLabel, type ContainerChange } from '../step';
import { askedIn, isMain, type Exporter, type ExportTarget } from '../targets';
import { yamlText } from '../yaml-text';

type Part = Omit<Export, 'format'>;

/** The usual charts of operators' resources, and the key whose value becomes the resource's spec. */
const SPEC_KEYS = [
  { group: 'ceph.rook.io', kind: 'CephCluster', chart: 'rook-ceph-cluster', key: ['cephClusterSpec'] },
  {
    group: 'monitoring.coreos.com',
    kind: 'Prometheus',
    chart: 'kube-prometheus-stack',
    key: ['prometheus', 'prometheusSpec'],
  },
  {
    group: 'monitoring.coreos.com',
    kind: 'Alertmanager',
    chart: 'kube-prometheus-stack',
    key: ['alertmanager', 'alertmanagerSpec'],
  },
];

/** Helm deletes this from whatever it renders. */
const NO_VALUE = '<no value>';

function releaseOf({ deployer, ref }: ExportTarget): { name: string | null; namespace: string } {
  // A HelmRelease may be in another namespace than its release.
  const namespace = (deployer?.tool === 'helm' && deployer.namespace) || ref.namespace;
  return { name: deployer?.tool === 'helm' || deployer?.tool === 'flux-helm' ? deployer.name : null, namespace };
}

function checkOf(target: ExportTarget, file: string): string {
  const { name, namespace } = releaseOf(target);
  const words = [
    ...['helm', 'template', ...(namespace ? [shellQuote(`--namespace=${namespace}`)] : [])],
    ...['-f', '"${VALUES:?}"', '-f', file, '--', name ? shellQuote(name) : '"${RELEASE:?}"', '"${CHART:?}"'],
  ];
  return `To check ${file}, run: ${words.join(' ')}`;
}

function ofResource(target: ExportTarget, stem: string): Part {
  const { ref, label, differences } = target;
  const known = SPEC_KEYS.find((candidate) => isOfKind(ref, candidate));
  if (!known) {
    const fields = listOf(differences.map(({ path }) => formatPath(path)));
    const why = `${label}: charts have no common key for ${fields}. Look for one in your chart, or run the Kustomize patch as a post-renderer.`;
    return { files: [], notes: [], unsupported: [why] };
  }
  const name = `${stem}-values.yaml`;
  const inList = differences.some(({ path }) => entriesOn(path).length > 0);
  const values = treeOf(differences.map(({ path, after }) => ({ path: [...known.key, ...path.slice(1)], after })));
  const head = [
    `${label}, for the chart ${known.chart}.`,
    ...(inList
      ? ['Helm replaces a list completely. If your values already have this list, merge the two by hand.']
      : []),
  ];
  const file: ExportFile = { name, language: 'yaml', text: comment(head) + yamlText(values) };
  return { files: [file], notes: [head.join(' '), checkOf(target, name)], unsupported: [] };
}

function ofContainer(target: ExportTarget, step: ContainerChange, stem: string): Part {
  const { earlier, after, container } = step;
  const types = changedIn(step);
  const earlierOf = (type: ProbeType): (Probe | null)[] =>
    earlier.map((probes) => probes[type]).filter((probe) => probe !== undefined);
  // The top-level keys would change the main container's probes instead.
  const nested = !isMain(step);
  const files = CONVENTIONS.map(({ suffix, description, valuesOf }): ExportFile => {
    const probes = types.flatMap((type) => Object.entries(valuesOf(type, earlierOf(type), after[type] ?? null)));
    const values = nested ? { [container]: Object.fromEntries(probes) } : Object.fromEntries(probes);
    const head = comment([`${containerLabel(step)}.`, `For a chart that ${description}.`]);
    return { name: `${stem}-values${suffix}.yaml`, language: 'yaml', text: head + yamlText(values) };
  });
  const lacks = [
    nested && `charts have no common keys for a sidecar, so the key ${container} is a guess.`,
    types.includes('startup') &&
      'a chart from "helm create" has no startupProbe key, and ignores it until you add one to its template.',
    files.some(({ text }) => text.includes(NO_VALUE)) && `Helm deletes the text ${NO_VALUE} from a probe.`,
  ];
  return {
    files,
    notes: [
      'There is a file for each of the two common conventions: use the one that fits. A custom probe in your values overrides the numbers next to "enabled", so change it there if you have one.',
      ...files.map(({ name }) => checkOf(target, name)),
    ],
    unsupported: lacks.flatMap((lack) => (lack ? `${containerLabel(step)}: ${lack}` : [])),
  };
}

export const helm: Exporter = (targets) => {
  const nameFor = namer();
  const parts = targets.flatMap((target) =>
    target.operator
      ? ofResource(target, nameFor(target.stem))
      : askedIn(target).map((step) => ofContainer(target, step, nameFor(target.stem, step.container))),
  );
  const containers = targets.flatMap((target) => (target.operator ? [] : askedIn(target).map(() => target)));
  const shareRelease = groupBy(containers, releaseOf).some(({ length }) => length > 1);
  const advice = [
    "These keys are a guess: a chart's own often differ, and Helm ignores a key that the chart does not use.",
    ...setCommandNotes(targets),
    shareRelease && "Files for one release have the same keys: move each under its own component's key.",
    targets.some(({ deployer }) => deployer?.tool === 'flux-helm') &&
      'With Flux, they go in spec.values of the HelmRelease.',
    'For the check, set CHART to your chart, VALUES to your current values file and, if it asks, RELEASE to your release. Then look for the probes in its output.',
  ];
  const files = parts.flatMap((part) => part.files);
  return {
    files,
    notes: files.length > 0 ? [...advice.flatMap((note) => note || []), ...parts.flatMap(({ notes }) => notes)] : [],
    unsupported: [...parts.flatMap(({ unsupported }) => unsupported), ...unsupportedText('Helm', targets)],
  };
};
