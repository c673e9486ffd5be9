import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { Headroom, Headrooms, TuningRisk } from '@/lib/model/api/tuning';
import { formatLatency, formatSeconds } from '@/lib/model/text/format';
import { RISK_BADGES } from './risk-badge';

interface Wording {
  title: string;
  seen(seconds: number): string;
  /** The word before the limit. */
  limit: string;
}

const WORDING: Record<keyof Headrooms, Wording> = {
  response: { title: 'Slow response', seen: formatLatency, limit: 'timeout' },
  start: { title: 'Longest start', seen: formatSeconds, limit: 'limit' },
  stall: { title: 'Longest stall', seen: formatSeconds, limit: 'limit' },
  hang: { title: 'Hang detection', seen: (seconds) => `needs ${formatSeconds(seconds)}`, limit: 'takes' },
};
const KINDS = Object.keys(WORDING) as (keyof Headrooms)[];

const COLOURS: Record<TuningRisk, { fill: string; text: string }> = {
  tight: { fill: 'bg-bad', text: 'text-bad' },
  lax: { fill: 'bg-amber', text: 'text-warn' },
  unknown: { fill: 'bg-edge', text: 'text-muted' },
  fine: { fill: 'bg-good', text: 'text-good' },
};

/** The bar is what was seen, and the tick is the limit. A bar that is longer than the limit runs past the tick. */
function Bar({ headroom: { seen, limit, risk } }: { headroom: Headroom }): ReactNode {
  const percent = (seconds: number): string => `${(100 * seconds) / Math.max(seen ?? 0, limit, 1)}%`;
  return (
    <div aria-hidden className="relative my-1 h-2">
      <div
        className={clsx('h-full rounded-l-sm', risk === 'unknown' ? 'border border-dashed border-edge' : 'bg-line')}
        style={{ width: percent(limit) }}
      />
      {Boolean(seen) && (
        <div
          className={clsx('absolute inset-y-0 min-w-1 rounded-l-sm', COLOURS[risk].fill)}
          style={{ width: percent(seen ?? 0) }}
        />
      )}
      <div
        className="absolute -inset-y-1 w-0.5 -translate-x-full rounded-full bg-ink"
        style={{ left: percent(limit) }}
      />
    </div>
  );
}

function Reading({ wording, headroom }: { wording: Wording; headroom: Headroom }): ReactNode {
  const { seen, limit, risk } = headroom;
  return (
    <>
      <Bar headroom={headroom} />
      <p className="flex flex-wrap justify-between gap-x-2 text-xs text-muted tabular-nums">
        {seen ? (
          <span className="font-medium text-ink">{wording.seen(seen)}</span>
        ) : (
          <span>{risk === 'unknown' ? 'no data' : 'none'}</span>
        )}{' '}
        <span className="ml-auto">
          {wording.limit} {formatSeconds(limit)}
        </span>
      </p>
    </>
  );
}

function Gauge({
  wording,
  headroom,
  explained,
}: {
  wording: Wording;
  headroom: Headroom | null;
  explained?: boolean;
}): ReactNode {
  const risk = headroom?.risk;
  const Icon = risk && RISK_BADGES[risk].icon;
  return (
    <div title={explained ? undefined : headroom?.summary} className="flex min-w-0 flex-col gap-0.5">
      <dt className="flex items-center justify-between gap-2 text-xs text-muted">
        {wording.title}{' '}
        {risk && Icon && (
          <span className={clsx('flex items-center gap-1 font-medium', COLOURS[risk].text)}>
            <Icon aria-hidden className="size-3" />
            <span className={clsx((risk === 'fine' || risk === 'unknown') && 'sr-only')}>{risk}</span>
          </span>
        )}
      </dt>
      <dd>
        {headroom ? (
          <Reading wording={wording} headroom={headroom} />
        ) : (
          <p className="mt-1 border-t pt-2.5 text-xs text-muted">no probe for this</p>
        )}
        {explained && headroom && <p className="mt-1.5 text-xs text-muted">{headroom.summary}</p>}
      </dd>
    </div>
  );
}

/** With `explained`, each gauge has its sentence under it. */
export function Gauges({ headroom, explained }: { headroom: Headrooms; explained?: boolean }): ReactNode {
  return (
    <div className="@container">
      <dl className="grid grid-cols-2 gap-x-5 gap-y-3 @xl:grid-cols-4">
        {KINDS.map((kind) => (
          <Gauge key={kind} wording={WORDING[kind]} headroom={headroom[kind]} explained={explained} />
        ))}
      </dl>
    </div>
  );
}
