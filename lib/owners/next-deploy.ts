import type { FieldEdit } from '../model/kubernetes/destination';
import { listOf } from '../model/text/format';
import { formatPath, isJsonObject } from '../model/collections/json';
import type { Manifest } from '../model/kubernetes/manifest';
import { handlerTypeOf } from '../model/probe/probe';
import type { Deployer, OwnerRecord } from '../model/kubernetes/records';
import { leavesOf, managersOf } from './managed-fields';
import { isCustomResource } from './registry';
import { DEPLOY_TOOLS } from './tool-registry';

function conflict({ tool, strictManager }: Deployer, manifest: Manifest, edits: FieldEdit<string>[]): string[] {
  const { name, conflict: words } = DEPLOY_TOOLS[tool];
  if (!strictManager || !words) return [];
  // A field that is removed is simply put back.
  const taken = edits
    .flatMap(leavesOf)
    .filter(({ path, after }) => after !== null && managersOf(manifest, path).includes(strictManager));
  if (taken.length === 0) return [];
  const fields = listOf([...new Set(taken.map(({ path }) => formatPath(path.slice(-2))))]);
  return [
    `The next ${words.deploy} will fail with a conflict, as ${name} manages ${fields}. Make the same change in its source first, or override this one with ${words.force}.`,
  ];
}

function secondHandler({ tool }: Deployer, edits: FieldEdit<string>[]): string[] {
  const { name } = DEPLOY_TOOLS[tool];
  const switched = edits.filter(
    ({ before, after }) =>
      isJsonObject(before) && isJsonObject(after) && handlerTypeOf(before) !== handlerTypeOf(after),
  );
  if (switched.length === 0) return [];
  return [
    `The next deploy by ${name} will fail, even when forced: it puts the old ${listOf(switched.map(({ part }) => part))} handler back next to this one, and a probe may have only one. Change the handler in its source first.`,
  ];
}

/** How these edits to the live object would break its next deploy. */
export function nextDeployWarnings(
  { ref, deployer }: Pick<OwnerRecord, 'ref' | 'deployer'>,
  manifest: Manifest,
  edits: FieldEdit<string>[],
): string[] {
  if (!deployer) return [];
  const merges = deployer.strictManager !== null || (DEPLOY_TOOLS[deployer.tool].overlays && !isCustomResource(ref));
  return [...conflict(deployer, manifest, edits), ...(merges ? secondHandler(deployer, edits) : [])];
}
