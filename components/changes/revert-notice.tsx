import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RevertForecast } from '@/lib/model/api/change';
import { Notice } from '../ui/notice';

export function RevertNotice({ takeBack: { automatic, sentence } }: { takeBack: RevertForecast }): ReactNode {
  return (
    <Notice tone={automatic ? 'warn' : 'neutral'} icon={History}>
      {sentence}
    </Notice>
  );
}
