import clsx from 'clsx';
import { CircleCheck, CircleX, Hourglass, LoaderCircle, Snail, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatLatency, formatSpread } from '@/lib/model/text/format';
import { describeSample, describeSamples } from '@/lib/model/probe/describe-samples';
import { passes, type ProbeTest, type TestSample } from '@/lib/model/probe/probe-test';
import { describeEndpoint } from '@/lib/model/probe/test-endpoint';
import { Ago } from '../api/clock';
import { Badge } from '../ui/badge';
import { LogView } from '../ui/log-view';
import type { Tone } from '../ui/tone';

function fails(sample: TestSample): boolean {
  return !passes(sample) && sample.result !== 'redirect-not-followed';
}

function badgeOf(
  { state, samples, endpoint }: ProbeTest,
  isLate: (sample: TestSample) => boolean,
): [string, Tone, LucideIcon] {
  if (state === 'waiting') return ['Waiting', 'accent', Hourglass];
  if (state === 'running') return ['Testing', 'accent', LoaderCircle];
  if (state === 'failed') return ['Not finished', 'neutral', TriangleAlert];
  if (samples.some(fails)) return ['Fails', 'bad', CircleX];
  if (!samples.every(passes)) return ['Unknown', 'neutral', TriangleAlert];
  if (endpoint.scheme === 'TCP') return ['Port open', 'good', CircleCheck];
  return samples.some(isLate) ? ['Too slow', 'warn', Snail] : ['Passes', 'good', CircleCheck];
}

/** `timeoutSeconds` is the probe's, as it is now. */
export function TestResult({ test, timeoutSeconds }: { test: ProbeTest; timeoutSeconds: number }): ReactNode {
  const { endpoint, pod, samples, note, startedAt, asProbed, route, output } = test;
  const overheads = samples.flatMap(({ overheadSeconds }) => overheadSeconds ?? []);
  const isLate = ({ seconds }: TestSample): boolean => seconds > timeoutSeconds;
  const [label, tone, icon] = badgeOf(test, isLate);
  const isTimed = endpoint.scheme !== 'TCP';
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
        {output && (
          <div className="my-2">
            <LogView label="Output of the command" text={output} />
          </div>
        )}
        <p className="text-xs text-muted">
          {asProbed
            ? `Same ${route === 'exec' ? 'command' : 'endpoint'} as the ${test.probe} probe`
            : "Not the probe's endpoint"}{' '}
          · {pod} · pods/{route} ·{' '}
          {isTimed &&
            overheads.length > 0 &&
            `API overhead of ${formatSpread(overheads, formatLatency)} not counted · `}
          <Ago time={startedAt} />
        </p>
      </div>
      {isTimed && samples.some(passes) && (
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
