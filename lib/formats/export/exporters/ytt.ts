import type { ExportFile } from '../../../model/api/export';
import { outermost, treeOf, type ExportField } from '../fields';
import { comment, escapeBytes } from '../safe-text';
import type { Exporter, ExportTarget } from '../targets';
import { yamlText, type Annotation } from '../yaml-text';

const MAY_BE_MISSING = '@overlay/match missing_ok=True';

/** ytt's Starlark has no \u escape. */
function starlark(text: string): string {
  return `"${text.replace(/[^\w.:-]/gu, (odd) => escapeBytes(odd, '\\x'))}"`;
}

function ofLeaf(value: unknown): string[] {
  // The cluster has defaults that the source lacks, so any field may be missing there.
  if (value === null) return [MAY_BE_MISSING, '@overlay/remove'];
  // A merge would append to a command, or to a list of headers.
  return typeof value === 'object' ? [MAY_BE_MISSING, '@overlay/replace or_add=True'] : [MAY_BE_MISSING];
}

/** The parents that the cluster had must be in the source too: a number alone would make a probe with no handler. */
function annotationsOf({ path, after, given }: ExportField): Annotation[] {
  return path.flatMap((step, depth) => {
    const here = path.slice(0, depth + 1);
    const optional = depth >= given;
    if (depth === path.length - 1) return { path: here, lines: ofLeaf(after) };
    if (typeof step === 'string') return optional ? { path: here, lines: [MAY_BE_MISSING] } : [];
    return { path: here, lines: [`@overlay/match by="name"${optional ? ', missing_ok=True' : ''}`] };
  });
}

function documentOf({ ref, label, hasNameClash, differences }: ExportTarget): string {
  const fields = outermost(differences);
  const namespace = hasNameClash ? `, "namespace": ${starlark(ref.namespace)}` : '';
  const subset = `{"kind": ${starlark(ref.kind)}, "metadata": {"name": ${starlark(ref.name)}${namespace}}}`;
  return [
    comment([`Probes of ${label}.`], '#!'),
    `#@overlay/match by=overlay.subset(${subset})\n---\n`,
    yamlText(treeOf(fields), fields.flatMap(annotationsOf)),
  ].join('');
}

export const ytt: Exporter = (targets) => {
  const text = ['#@ load("@ytt:overlay", "overlay")\n', ...targets.map(documentOf)].join('\n');
  const file: ExportFile = { name: 'probes-overlay.yaml', language: 'yaml', text };
  return {
    files: [file],
    notes: [
      'Give the overlay to ytt after your manifests. It fails unless each object is among them exactly once.',
      `To check it, look for the probes in the output of: ytt -f YOUR-MANIFESTS -f ${file.name}`,
    ],
    unsupported: [],
  };
};
