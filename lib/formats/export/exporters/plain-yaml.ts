import type { ExportFile } from '../../../model/api/export';
import { instructionsFor, settingsOf } from '../manual-merge';
import { treeOf } from '../fields';
import { comment } from '../safe-text';
import type { Exporter, ExportTarget } from '../targets';
import { yamlText } from '../yaml-text';

/** It has no kind, so that kubectl refuses it: applied as a manifest, it would delete every other field. */
function fileOf(target: ExportTarget): ExportFile {
  const settings = settingsOf(target);
  const head = comment([`For the manifest of ${target.label}.`, ...instructionsFor(target)]);
  return {
    name: `${target.stem}.yaml`,
    language: 'yaml',
    text: head + (settings.length > 0 ? yamlText(treeOf(settings)) : ''),
  };
}

export const plainYaml: Exporter = (targets) => ({
  files: targets.map(fileOf),
  notes: [
    'This is part of a manifest, to copy into yours by hand, as its comment says. It cannot be applied by itself.',
    'To check it, run: kubectl diff -f YOUR-MANIFEST',
  ],
  unsupported: [],
});
