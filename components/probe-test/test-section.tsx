import { useState, type ReactNode } from 'react';
import type { ContainerDetail } from '@/lib/model/api/container';
import { capitalise } from '@/lib/model/text/format';
import { canonicalJson } from '@/lib/model/collections/json';
import { handlerOf, PROBE_TYPES, timingOf, type ProbeType } from '@/lib/model/probe/probe';
import { useProbeTests } from '../api/queries';
import { LabelledSelect } from '../ui/fields';
import { Section } from '../ui/section';
import { TestForm } from './test-form';
import { TestResult } from './test-result';

export function TestSection({ container }: { container: ContainerDetail }): ReactNode {
  const { id, probes, failures, pods } = container;
  const { data, error } = useProbeTests(id);
  const present = PROBE_TYPES.filter((type) => probes[type]);
  const [chosen, setChosen] = useState<ProbeType | undefined>(
    failures[0]?.probe ?? present.find((type) => type !== 'startup'),
  );
  const type = chosen && probes[chosen] ? chosen : present[0];
  const probe = type && probes[type];
  if (!type || !probe || pods.total === 0) return null;

  return (
    <Section title="Test a probe" aside="Measure the response time, which a failed probe does not report.">
      <div className="card">
        <TestForm
          key={canonicalJson(handlerOf(probe))}
          container={container}
          type={type}
          probe={probe}
          permissions={error || data?.routes === null ? null : data}
        >
          <LabelledSelect<ProbeType>
            label="Probe"
            value={type}
            options={present.map((each) => [each, capitalise(each)])}
            onChange={setChosen}
          />
        </TestForm>
        <ul aria-live="polite" className="divide-y border-t empty:hidden">
          {data?.tests.map((test) => (
            <TestResult
              key={test.id}
              test={test}
              timeoutSeconds={timingOf(probes[test.probe])?.timeoutSeconds ?? test.deadlineSeconds}
            />
          ))}
        </ul>
      </div>
    </Section>
  );
}
