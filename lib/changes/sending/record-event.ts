import { isContainerStep, type StoredChange } from '../../history/stored-change';
import { ACTION_WORDS } from '../../model/api/action-words';
import { messageOf } from '../../model/api/errors';
import type { Writer } from '../../sources/source';
import { summaryOf } from '../change-view';

/** The change is made whether or not its Event may be written, so a failure here is only a warning. */
export async function recordEvent(writer: Writer, { steps, undoes, actor, id }: StoredChange): Promise<string | null> {
  const [step] = steps;
  const reason = ACTION_WORDS[step.action].events[undoes ? 'undone' : 'applied'];
  const subject =
    steps.length > 1 || !isContainerStep(step) || step.action === 'rollback'
      ? ''
      : `Container ${step.container}${step.operator ? ` of ${step.workload.name}` : ''}: `;
  const message = `${subject}${summaryOf(steps)}, by ${actor} with Probedeck (change ${id})`;
  return writer.announce(step.target, reason, message).then(
    () => null,
    (error: unknown) => `No Kubernetes Event was recorded. ${messageOf(error)}`,
  );
}
