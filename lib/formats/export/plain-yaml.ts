import type { ExportFile } from '../../model/export';
import { treeOf } from './fields';
import { comment } from './safe-text';
import { removalsOf, settingsOf, type Exporter, type Target } from './targets';
import { yamlText } from './yaml-text';

/** It has no kind, so that kubectl refuses it: applied as a manifest, it would delete every other field. */
function fileOf(target: Target): ExportFile {
  const settings = settingsOf(target);
  const head = comment([`For the manifest of ${target.label}.`, ...removalsOf(target)]);
  return {
    name: `${target.stem}.yaml`,
    language: 'yaml',
    text: head + (settings.length > 0 ? yamlText(treeOf(settings)) : ''),
  };
}

export const plainYaml: Exporter = (targets) => ({
  files: targets.map(fileOf),
  notes: [
    'This is part of a manifest, to copy into yours by hand. It cannot be applied by itself.',
    ...targets.map(({ operator, ref }) =>
      operator
        ? `In a ${ref.kind}, set the fields that are shown and keep the others. A handler that is shown takes the place of the old one.`
        : 'Each probe takes the place of the old one, whole. Fields that are left out have their default values.',
    ),
    'To check it, run: kubectl diff -f YOUR-MANIFEST',
  ],
  unsupported: [],
});
