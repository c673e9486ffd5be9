import type { ReactNode } from 'react';
import { TUNING_RISKS, type TuningPage, type TuningRisk } from '@/lib/model/api/tuning';
import { formatCount } from '@/lib/model/text/format';
import { RISK_BADGES, RiskBadge } from './risk-badge';

interface RiskFilterProps {
  /** Undefined while they load. */
  counts: TuningPage['counts'] | undefined;
  value: TuningRisk | null;
  onChange(risk: TuningRisk | null): void;
}

export function RiskFilter({ counts, value, onChange }: RiskFilterProps): ReactNode {
  return (
    <div role="group" aria-label="Filter by risk" className="grid grid-cols-2 gap-2 md:grid-cols-4 md:gap-3">
      {TUNING_RISKS.map((risk) => (
        <button
          key={risk}
          type="button"
          aria-pressed={risk === value}
          className="flex cursor-pointer flex-col card px-3 py-2 text-left hover:border-edge aria-pressed:border-accent aria-pressed:ring-1 aria-pressed:ring-accent sm:px-4"
          onClick={() => onChange(risk === value ? null : risk)}
        >
          <span className="flex items-center gap-2">
            <span className="text-xl font-semibold tracking-tight tabular-nums">
              {counts ? formatCount(counts[risk]) : '–'}
            </span>{' '}
            <RiskBadge risk={risk} />
          </span>{' '}
          <span className="text-xs text-muted">{RISK_BADGES[risk].meaning}</span>
        </button>
      ))}
    </div>
  );
}
