import clsx from 'clsx';
import { CircleCheck, CircleX, Hourglass, LoaderCircle, Snail, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatLatency } from '@/lib/model/text/format';
import {
  describeEndpoint,
  describeSample,
  describeSamples,
  passes,
  type ProbeTest,
  type TestSample,
} from '@/lib/model/probe/probe-test';
import { Ago } from '../api/clock';
import { Badge } from '../ui/badge';
import type { Tone } from '../ui/tone';

function fails(sample: TestSample): boolean {
  return !passes(sample) && sample.result !== 'redirect-not-followed';
}

function badgeOf({ state, samples }: ProbeTest, isLate: (sample: TestSample) => boolean): [string, Tone, LucideIcon] {
  if (state === 'waiting') return ['Waiting', 'accent', Hourglass];
  if (state === 'running') return ['Testing', 'accent', LoaderCircle];
  if (state === 'failed') return ['Not finished', 'neutral', TriangleAlert];
  if (samples.some(fails)) return ['Fails', 'bad', CircleX];
  if (!samples.every(passes)) return ['Unknown', 'neutral', TriangleAlert];
  return samples.some(isLate) ? ['Too slow', 'warn', Snail] : ['Passes', 'good', CircleCheck];
}

/** `timeoutSeconds` is the probe's, as it is now. */
export function TestResult({ test, timeoutSeconds }: { test: ProbeTest; timeoutSeconds: number }): ReactNode {
  const { endpoint, pod, samples, note, startedAt, asProbed } = test;
  const isLate = ({ seconds }: TestSample): boolean => seconds > timeoutSeconds;
  const [label, tone, icon] = badgeOf(test, isLate);
  const longest = Math.max(timeoutSeconds, ...samples.map(({ seconds }) => seconds));
  return (
    <li
      aria-label={`Test of ${describeEndpoint(endpoint)}`}
      className="grid items-start gap-x-4 gap-y-1 px-4 py-3 sm:grid-cols-[7.5rem_minmax(0,1fr)_auto]"
    >
      <div>
        <Badge tone={tone} icon={icon}>
          {label}
        </Badge>
      </div>
      <div className="wrap-anywhere">
        <p>
          <code className="text-xs">{describeEndpoint(endpoint)}</code>{' '}
          <span className="ml-1">{describeSamples(samples)}</span>
        </p>
        {note && <p className="text-muted">{note}</p>}
        <p className="text-xs text-muted">
          {asProbed ? `Same endpoint as the ${test.probe} probe` : "Not the probe's endpoint"} · {pod} ·{' '}
          <Ago time={startedAt} />
        </p>
      </div>
      {samples.some(passes) && (
        <div
          aria-hidden
          title={`The dashed line is the timeout, ${timeoutSeconds} s`}
          className="relative flex h-9 w-28 items-end gap-0.5 border-b border-edge"
        >
          {samples.map((sample, index) => (
            <div
              key={index}
              title={`${describeSample(sample)}, ${formatLatency(sample.seconds)}`}
              className={clsx(
                'min-h-0.5 w-2 rounded-t-xs',
                !passes(sample) ? 'bg-bad' : isLate(sample) ? 'bg-amber' : 'bg-good',
              )}
              style={{ height: `${(100 * sample.seconds) / longest}%` }}
            />
          ))}
          <div
            className="absolute inset-x-0 border-t border-dashed border-ink"
            style={{ bottom: `${(100 * timeoutSeconds) / longest}%` }}
          />
        </div>
      )}
    </li>
  );
}
