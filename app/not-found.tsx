import { Compass } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from '@/components/context/link';
import { EmptyState } from '@/components/ui/empty-state';
import { Page } from '@/components/ui/page';

export default function NotFound(): ReactNode {
  return (
    <Page title="Not found">
      <EmptyState icon={Compass} title="There is no page at this URL">
        <Link href="/" className="link">
          Go to Triage
        </Link>
      </EmptyState>
    </Page>
  );
}
