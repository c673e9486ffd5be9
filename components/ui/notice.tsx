import clsx from 'clsx';
import { CircleAlert, CircleCheck, Info, TriangleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { TONE_CLASSES, type Tone } from './tone';

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  accent: Info,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
};

interface NoticeProps {
  tone: Tone;
  icon?: LucideIcon;
  role?: 'alert' | 'status';
  /** Runs from edge to edge, under the header. */
  banner?: boolean;
  children: ReactNode;
}

export function Notice({ tone, icon: Icon = ICONS[tone], role, banner, children }: NoticeProps): ReactNode {
  return (
    <div
      role={role}
      className={clsx('flex gap-2 py-2', banner ? 'border-b px-4 sm:px-6' : 'rounded-md px-3', TONE_CLASSES[tone])}
    >
      <Icon aria-hidden className="mt-0.5 size-4 shrink-0" />
      <div className="min-w-0 flex-1 wrap-anywhere text-ink">{children}</div>
    </div>
  );
}
