export { TuneScreen as default } from '@/components/tune/tune-screen';
