export { ChangesScreen as default } from '@/components/changes/changes-screen';
