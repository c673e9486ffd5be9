import type { ReactNode } from 'react';
import { ContainerScreen } from '@/components/container/container-screen';

export default async function ContainerPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <ContainerScreen id={(await params).id} />;
}
