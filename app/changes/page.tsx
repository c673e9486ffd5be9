import type { Metadata } from 'next';

export { ChangesScreen as default } from '@/components/changes/changes-screen';

export const metadata: Metadata = { title: 'Changes' };
