import { valueAt, type FieldPath } from '../../../model/collections/json';
import type { Manifest } from '../../../model/kubernetes/manifest';
import { adapterFor } from '../../../owners/registry';
import type { KindRef } from '../../slim/metadata';

export function containerPathIn(manifest: Manifest, kind: KindRef, name: string): FieldPath | undefined {
  const template = adapterFor(kind)?.templatePath ?? [];
  const paths = ['containers', 'initContainers'].map((list) => [...template, 'spec', list, { name }]);
  return paths.find((path) => valueAt(manifest, path));
}
