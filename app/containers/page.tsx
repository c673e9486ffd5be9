import type { Metadata } from 'next';

export { ContainersScreen as default } from '@/components/containers/containers-screen';

export const metadata: Metadata = { title: 'Containers' };
