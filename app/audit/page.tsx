import type { Metadata } from 'next';

export { AuditScreen as default } from '@/components/audit/audit-screen';

export const metadata: Metadata = { title: 'Audit' };
