import type { Export, ExportFormat } from '../../model/api/export';
import type { ObjectRef } from '../../model/kubernetes/records';
import { resourceFieldsIn, toResourceEdits, type SomeResources } from '../../model/kubernetes/resources';
import { comment } from './safe-text';
import { yamlText } from './yaml-text';

interface ResourceChange {
  target: ObjectRef;
  container: string;
  /** What the change wrote. */
  after: SomeResources;
}

export function exportResources({ target, container, after }: ResourceChange, format: ExportFormat = 'yaml'): Export {
  if (format !== 'yaml')
    return { format, files: [], notes: [], unsupported: ['Requests and limits are exported only as plain YAML.'] };
  const removed = resourceFieldsIn(after).some((field) => after[field] === null);
  const head = comment([
    `For the manifest of ${target.kind} ${target.name} in ${target.namespace}.`,
    `Set these fields in container ${container}, and keep its other requests and limits.`,
    ...(removed ? ['Delete a field that is null.'] : []),
  ]);
  return {
    format,
    files: [{ name: 'resources.yaml', language: 'yaml', text: head + yamlText({ resources: toResourceEdits(after) }) }],
    notes: ['This is part of a manifest, to copy into yours by hand. It has only this change, and no probes.'],
    unsupported: [],
  };
}
