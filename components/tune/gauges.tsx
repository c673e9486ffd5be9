import clsx from 'clsx';
import type { ReactNode } from 'react';
import type { Headroom, Headrooms, TuningRisk } from '@/lib/model/api/tuning';
import { readingOf, type Reading } from './readings';
import { RISK_BADGES } from './risk-badge';

const TITLES: [kind: keyof Headrooms, title: string][] = [
  ['response', 'Slow response'],
  ['start', 'Longest start'],
  ['stall', 'Longest stall'],
  ['hang', 'Hang unnoticed'],
];

const COLOURS: Record<TuningRisk, { fill: string; text: string }> = {
  tight: { fill: 'bg-bad', text: 'text-bad' },
  lax: { fill: 'bg-amber', text: 'text-warn' },
  unknown: { fill: 'bg-edge', text: 'text-muted' },
  fine: { fill: 'bg-good/70', text: 'text-good' },
};

function Bar({ reading: { bar, tick, barText, tickText }, risk }: { reading: Reading; risk: TuningRisk }): ReactNode {
  return (
    <>
      <div
        aria-hidden
        className={clsx(
          'relative my-1 h-2 rounded-xs',
          risk === 'unknown' ? 'outline -outline-offset-1 outline-edge outline-dashed' : 'bg-line',
        )}
      >
        {bar > 0 && (
          <div className={clsx('h-full min-w-1 rounded-xs', COLOURS[risk].fill)} style={{ width: `${100 * bar}%` }} />
        )}
        {tick !== null && (
          <div
            className="absolute -inset-y-1 w-0.5 -translate-x-full rounded-full bg-ink"
            style={{ left: `${100 * tick}%` }}
          />
        )}
      </div>
      <p className="flex flex-wrap justify-between gap-x-2 text-xs text-muted tabular-nums">
        <span className={clsx(bar > 0 && 'font-medium text-ink')}>{barText}</span>{' '}
        <span className="ml-auto">{tickText}</span>
      </p>
    </>
  );
}

function RiskSign({ headroom: { risk } }: { headroom: Headroom }): ReactNode {
  const Icon = RISK_BADGES[risk].icon;
  return (
    <span className={clsx('flex items-center gap-1 font-medium', COLOURS[risk].text)}>
      <Icon aria-hidden className="size-3" />
      <span className={clsx((risk === 'fine' || risk === 'unknown') && 'sr-only')}>{risk}</span>
    </span>
  );
}

interface GaugesProps {
  headroom: Headrooms;
  /** Each gauge has its sentence under it. */
  explained?: boolean;
  /** A sentence that is above them already. */
  said?: string;
}

export function Gauges({ headroom, explained, said }: GaugesProps): ReactNode {
  return (
    <div className="@container">
      <dl className="grid grid-cols-2 gap-x-5 gap-y-3 @xl:grid-cols-4">
        {TITLES.map(([kind, title]) => {
          const own = headroom[kind];
          return (
            <div key={kind} title={explained ? undefined : own?.summary} className="flex min-w-0 flex-col gap-0.5">
              <dt className="flex items-center justify-between gap-2 text-xs text-muted">
                {title} {own && <RiskSign headroom={own} />}
              </dt>
              <dd>
                {own ? (
                  <Bar reading={readingOf(kind, own)} risk={own.risk} />
                ) : (
                  <p className="mt-2 border-t pt-1.75 text-xs text-muted">no liveness probe</p>
                )}
                {explained && own && own.summary !== said && (
                  <p className="mt-1.5 text-xs text-pretty text-muted">{own.summary}</p>
                )}
              </dd>
            </div>
          );
        })}
      </dl>
    </div>
  );
}
