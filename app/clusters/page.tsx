export { ClustersScreen as default } from '@/components/clusters/clusters-screen';
