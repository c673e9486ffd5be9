import { Check } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';
import { sameJson } from '@/lib/model/collections/json';
import { describeChange } from '@/lib/model/probe/describe-change';
import { typesIn, type Probe, type ProbeType } from '@/lib/model/probe/probe';
import { applyEdit } from '@/lib/model/probe/probe-edit';
import { listOf } from '@/lib/model/text/format';
import { useContainerTuning } from '../api/tuning-queries';
import { Button } from '../ui/button';

interface RecommendedValuesProps {
  container: ContainerDetail;
  type: ProbeType;
  typed: Probe;
  onTake(probe: Probe): void;
}

export function RecommendedValues({
  container: { id, revision, probes },
  type,
  typed,
  onTake,
}: RecommendedValuesProps): ReactNode {
  const tuning = useContainerTuning(id).data?.tuning;
  const recommended = tuning?.revision === revision ? tuning.recommended : null;
  const edit = recommended?.probes[type];
  const probe = edit && applyEdit(probes[type], edit);
  if (!recommended || !probe) return null;
  const others = typesIn(recommended.probes).filter((other) => other !== type);
  const taken = sameJson(typed, probe);
  return (
    <div
      role="group"
      aria-label="Recommended"
      className="flex flex-wrap items-center justify-between gap-x-3 gap-y-2 rounded-md border px-3 py-2"
    >
      <div className="min-w-0 flex-1 basis-56 wrap-anywhere">
        <p>
          <span className="text-muted">Recommended:</span> {describeChange(probes, { [type]: probe })}
        </p>
        {others.length > 0 && (
          <p className="text-xs text-muted">
            It goes with a change to the {listOf(others)} probe. The button on the container&apos;s page applies both.
          </p>
        )}
        {recommended.caution && <p className="text-xs text-warn">{recommended.caution}</p>}
      </div>
      <Button small icon={taken ? Check : undefined} onClick={() => onTake(probe)}>
        Use these values
      </Button>
    </div>
  );
}
