import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { ContainerDetail, PodSummary } from '@/lib/model/api/container';
import { usePreviousLog } from '../api/queries';
import { Select } from '../ui/fields';
import { LogView } from '../ui/log-view';
import { Section } from '../ui/section';

function Log({ id, pod }: { id: string; pod: PodSummary }): ReactNode {
  const { data, error } = usePreviousLog(id, pod.name, pod.lastTermination?.at ?? null);
  if (!data?.text) {
    const note = error?.message ?? (data ? (data.note ?? 'The log is empty.') : 'Reading the log…');
    return <p className="card p-4 text-muted">{note}</p>;
  }
  return <LogView label={`Log of ${data.pod}`} text={data.text} />;
}

export function PreviousLog({ container: { id, podList } }: { container: ContainerDetail }): ReactNode {
  const [chosen, setChosen] = useQueryState('pod');
  const ended = podList.filter(({ lastTermination }) => lastTermination).sort((a, b) => a.name.localeCompare(b.name));
  const pod = ended.find(({ name }) => name === chosen) ?? ended[0];
  return (
    <Section
      title="Previous log"
      aside={
        pod && ended.length > 1 ? (
          <Select label="Pod" value={pod.name} options={ended.map(({ name }) => [name, name])} onChange={setChosen} />
        ) : (
          pod?.name
        )
      }
    >
      {pod ? (
        <Log id={id} pod={pod} />
      ) : (
        <p className="card p-4 text-muted">The container has not terminated, so there is no previous log.</p>
      )}
    </Section>
  );
}
