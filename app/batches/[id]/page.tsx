import type { ReactNode } from 'react';
import { BatchScreen } from '@/components/bulk/batch-screen';

export default async function BatchPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <BatchScreen id={(await params).id} />;
}
