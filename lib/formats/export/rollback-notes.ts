import type { TemplateDifference } from '../../model/api/change';
import type { Deployer, ObjectRef } from '../../model/kubernetes/records';

function instruction({ container, field, change, values }: TemplateDifference): string {
  const subject = `${field}${container ? ` of container ${container}` : ''}`;
  if (change === 'removed') return `Remove ${subject}.`;
  const value = values?.after;
  if (value && !value.includes('\n')) return `Set ${subject} to ${value}.`;
  return change === 'added' ? `Add ${subject} again, as it was.` : `Give ${subject} its earlier value.`;
}

/** A rollback gives no file, since a template has env values. These say what to do in the source instead. */
export function rollbackNotes(
  {
    target,
    from,
    to,
    differences,
  }: { target: ObjectRef; from: { revision: number }; to: { revision: number }; differences: TemplateDifference[] },
  deployer: Deployer | null,
): string[] {
  const release = deployer?.tool === 'helm' && deployer.name;
  return [
    `A rollback has no file to export. In Git, revert the commits that changed ${target.kind} ${target.name} after its revision ${to.revision}, and deploy. Until then, the next deploy brings revision ${from.revision} back.`,
    ...(release
      ? [
          `Helm does not know of this rollback. "helm history ${release}" lists the release's own revisions, which have other numbers.`,
        ]
      : []),
    ...differences.map(instruction),
  ];
}
