export { AuditScreen as default } from '@/components/audit/audit-screen';
