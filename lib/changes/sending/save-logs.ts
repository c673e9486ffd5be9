import { setTimeout } from 'node:timers/promises';
import type { ChangeStore } from '../../history/change-store';
import { isActive } from '../../model/kubernetes/records';
import { uniqueBy } from '../../model/collections/some';
import type { Replica } from '../../model/kubernetes/workload';
import { readMaskedLog } from '../../sources/masked-log';
import type { UserClient, Source } from '../../sources/source';
import type { AssessedContainer } from '../lookup';

const MAX_PODS = 3;
/** A failing node may never hand over a log, and the fix must not wait for it. */
const MAX_WAIT_MS = 3000;

/** One container of each pod: a troubled one, if there is any. */
export function replicasToSaveLogsOf(containers: AssessedContainer[]): Replica[] {
  const troubled = containers.flatMap(
    ({ assessment }) => assessment?.observation.symptoms.map(({ replica }) => replica) ?? [],
  );
  const any = containers.flatMap(({ container }) => container.replicas).filter(({ pod }) => isActive(pod));
  return uniqueBy(troubled.length > 0 ? troubled : any.slice(0, 1), ({ pod }) => pod.ref.uid).slice(0, MAX_PODS);
}

/** Keeps the end of each log with a stored change, since it goes with its pod. One that cannot be had is passed over. */
export async function saveLogs(
  { source, client, store }: { source: Source; client: UserClient; store: ChangeStore },
  changeId: string,
  replicas: Replica[],
): Promise<void> {
  const saving = replicas.map(async (replica) => {
    const { text } = await readMaskedLog(client, replica, 'previous');
    const tail = text ?? (await readMaskedLog(client, replica, 'current')).text;
    if (tail) store.saveLog(changeId, replica.pod.ref, source.now(), tail);
  });
  await Promise.race([Promise.allSettled(saving), setTimeout(MAX_WAIT_MS, undefined, { ref: false })]);
}
