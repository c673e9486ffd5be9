export { TriageScreen as default } from '@/components/triage/triage-screen';
