import { shellQuote } from '../../model/text/shell';
import { differencesOf, outermost } from './fields';
import { hasMaskedSecret, masked } from './secret-placeholders';
import { changedIn, type ContainerChange } from './step';
import { askedIn, type ExportTarget } from './targets';

function valueText(value: unknown): string {
  return typeof value === 'string' && /^\/[\w./-]*$/.test(value) ? value : JSON.stringify(value);
}

function commandFor(step: ContainerChange): string | [] {
  const { workload, container, earlier, after } = step;
  const assignments = changedIn(step).flatMap((type) => {
    const before = earlier.map((probes) => probes[type]).filter((probe) => probe !== undefined);
    const field = { path: [type], earlier: masked(before), after: masked(after[type] ?? null), given: 0 };
    return outermost(differencesOf(field, true)).map(
      ({ path, after: value }) => `${path.join('.')}=${valueText(value)}`,
    );
  });
  if (assignments.length === 0 || assignments.some(hasMaskedSecret)) return [];
  const words = [`${workload.kind}/${workload.name}`, `--container=${container}`, ...assignments];
  return `probedeck set ${words.map(shellQuote).join(' ')} -f .`;
}

/** An export cannot see the source, and `probedeck set` can. */
export function setCommandNotes(targets: readonly ExportTarget[]): string[] {
  const commands = targets.flatMap((target) => (target.operator ? [] : askedIn(target).flatMap(commandFor)));
  return commands.map(
    (command) => `To have the right place found and proved instead, run in your repository: ${command}`,
  );
}
