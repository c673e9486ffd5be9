import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { Lab, type LabUser } from '../../lab/lab';

/** The one lab that all these tests share. `lab-setup.ts` starts it. */
export const lab = new Lab(Number(process.env.PROBEDECK_TEST_LAB_PORT ?? 18443));

export const LAB_SERVER = `https://127.0.0.1:${lab.port}`;
export const LAB_AUTHORITY = join(lab.dir, 'tls.crt');

export function tokenOf(user: LabUser): string {
  return load(readFileSync(lab.kubeconfig(user), 'utf8')).users[0].user.token;
}
