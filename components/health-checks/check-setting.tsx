import type { ReactNode } from 'react';
import { isExpression, valueOf, type CheckField, type HealthCheck } from '@/lib/model/health-check/health-check';
import { formatCheckValue } from '@/lib/model/health-check/text';

/** A field's value, and whether it is set, defaulted or unknown. */
export function CheckSetting({ healthCheck, field }: { healthCheck: HealthCheck; field: CheckField }): ReactNode {
  const value = valueOf(healthCheck, field);
  if (value === undefined) return <span className="text-muted">–</span>;
  const note = isExpression(value) ? 'unknown' : healthCheck.settings[field] === undefined && 'default';
  const text = formatCheckValue(field, value);
  return (
    <>
      {typeof value === 'number' ? (
        <span className="whitespace-nowrap tabular-nums">{text}</span>
      ) : (
        <code className="text-xs wrap-anywhere">{text || '""'}</code>
      )}
      {note && <span className="text-xs font-normal text-muted"> {note}</span>}
    </>
  );
}
