import { masked } from '../../../formats/export/secret-placeholders';
import { printDocument } from '../../../formats/yaml/documents';
import { stringAt } from '../../../model/collections/json';
import type { Goal } from './goal';
import { patchEntry, patchesFor } from './kustomize/patch-entries';

/** What makes the change after Helm has run: a part of the HelmRelease, or else of a kustomization. Masked. */
export function postRenderPatch(goals: readonly Goal[]): string {
  const patches = goals.map(({ object: { entry }, path, section, after }) => {
    const target = { kind: String(entry.manifest.kind), name: stringAt(entry.manifest, ['metadata', 'name']) ?? '' };
    const goal = { object: masked(entry.manifest), path: [...path, section], after: after && masked(after) };
    return patchEntry(target, patchesFor(goal, target.name)[0]);
  });
  const isFlux = goals[0]?.rendering.target.owner?.kind === 'HelmRelease';
  return `${printDocument(isFlux ? { spec: { postRenderers: [{ kustomize: { patches } }] } } : { patches })}\n`;
}
