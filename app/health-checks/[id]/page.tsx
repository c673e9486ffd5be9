import type { ReactNode } from 'react';
import { HealthCheckScreen } from '@/components/health-checks/health-check-screen';

export default async function HealthCheckPage({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  return <HealthCheckScreen id={(await params).id} />;
}
