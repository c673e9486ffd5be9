import type { ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';
import { useContainerTuning } from '../api/tuning-queries';
import { Section } from '../ui/section';
import { ContainerMeasurement } from './container-measurement';
import { describeEvidence, hasHeadroom, headlineOf } from './describe-tuning';
import { EvidenceCharts } from './evidence-charts';
import { Gauges } from './gauges';
import { NextStepText } from './next-step-text';
import { Recommendation } from './recommendation';
import { RiskBadge } from './risk-badge';

export function HeadroomSection({
  container: { id, probes, pods, location },
}: {
  container: ContainerDetail;
}): ReactNode {
  const { data, error } = useContainerTuning(id);
  const onlyWritten = location !== null && pods.total === 0;
  if (onlyWritten || data?.tuning === null || !Object.values(probes).some(Boolean)) return null;
  if (!data) {
    return (
      <Section title="Headroom">
        <p className="min-h-44 card p-4 text-muted">{error?.message ?? 'Reading the measurements…'}</p>
      </Section>
    );
  }
  const { tuning, evidence } = data;
  if (!hasHeadroom(tuning)) return null;
  const { risk, headroom, nextStep, inTriage } = tuning;
  const headline = inTriage ? 'It is failing, so the verdict above says what to change.' : headlineOf(tuning);
  // The verdict above offers the fix.
  const recommended = inTriage ? null : tuning.recommended;
  return (
    <Section title="Headroom" aside={describeEvidence(tuning.evidence)}>
      <div className="card">
        <div className="grid items-start gap-x-8 gap-y-3 p-4 md:grid-cols-[minmax(0,1fr)_19rem]">
          <div className="flex min-w-0 flex-col gap-3">
            <div className="flex items-start gap-x-3 gap-y-2 wrap-anywhere max-sm:flex-col">
              <RiskBadge risk={risk} />
              <p>{headline}</p>
            </div>
            <Gauges explained said={headline} headroom={headroom} />
          </div>
          <div className="flex min-w-0 flex-col items-start gap-2 wrap-anywhere">
            {recommended && (
              <>
                <Recommendation tuning={tuning} recommended={recommended} />
                <p className="text-xs text-muted">
                  <span className="font-medium text-ink">Why these values:</span> {recommended.reasoning}
                </p>
              </>
            )}
            <ContainerMeasurement id={id} offered={pods.total > 0 && !inTriage} />
            {nextStep && !inTriage && <NextStepText text={nextStep} />}
          </div>
        </div>
        <EvidenceCharts evidence={evidence} headroom={headroom} probes={probes} />
      </div>
    </Section>
  );
}
