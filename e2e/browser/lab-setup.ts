import { Lab } from '../../lab/lab';

export const lab = new Lab(19443);

/** The scenarios start here, so that their loops have started by the time a test looks. */
export default async function setUp(): Promise<() => Promise<void>> {
  await lab.up({ backoff: '10s' });
  await lab.applyScenarios([
    'checkout',
    'sessions',
    'thumbnails',
    'orders',
    'agent',
    'ledger',
    'currency',
    'storefront',
  ]);
  return () => lab.down();
}
