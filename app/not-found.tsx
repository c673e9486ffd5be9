import { Compass } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';

export default function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <EmptyState icon={Compass} title="There is no page at this address">
        <Link href="/" className="link">
          Go to Triage
        </Link>
      </EmptyState>
    </Page>
  );
}
