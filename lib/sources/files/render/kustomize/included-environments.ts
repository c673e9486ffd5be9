import { basename, dirname, resolve } from 'node:path';
import { listAt } from '../../../../model/collections/json';
import { isKustomization } from '../../read/file-roles';
import { isInside, type Checkout } from '../checkout';
import { RESOURCE_LISTS } from './kustomize-files';

const BASE_FOLDER = /(?:^|[/_.-])(?:bases?|common|shared|components)(?:$|\/)/i;
const ENVIRONMENT_NAME = /(?:^|[_.-])(?:prod|production|staging)(?:$|[_.-])/i;

/**
 * Those kustomizations among one rendering's inputs that are deployed by themselves too, as prod is when the canary
 * beside it includes it. Unlike a base, such a one builds on another folder, or has the name of an environment.
 */
export function includedEnvironments(checkout: Checkout, inputs: ReadonlySet<string>): string[] {
  const byFolder = new Map([...inputs].filter(isKustomization).map((file) => [dirname(file), file]));
  const includesOf = (file: string): string[] =>
    RESOURCE_LISTS.flatMap((list) => listAt(checkout.yaml(file).entries[0]?.manifest, [list]))
      .flatMap((path) => byFolder.get(resolve(dirname(file), String(path))) ?? [])
      .filter((other) => !isInside(dirname(file), other));
  const isEnvironment = (file: string): boolean =>
    !BASE_FOLDER.test(checkout.nameOf(dirname(file))) &&
    (includesOf(file).length > 0 || ENVIRONMENT_NAME.test(basename(dirname(file))));
  return [...byFolder.values()].flatMap((file) =>
    includesOf(file).filter((other) => isInside(dirname(dirname(other)), file) && isEnvironment(other)),
  );
}
