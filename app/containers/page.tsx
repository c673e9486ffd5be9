export { ContainersScreen as default } from '@/components/containers/containers-screen';
