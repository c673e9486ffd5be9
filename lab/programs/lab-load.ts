// `lab-load [PODS]` fills `cluster up --bare` with a fleet.
// Each Deployment has 10 pods of two containers; every 20th is in a liveness-timeout loop, with events.
import { connectToLab } from '../fleet/lab-api';
import { createWorkload, NAMESPACES, PODS_PER_WORKLOAD } from '../fleet/workload';

const WRITERS = 16;

async function loadFleet(pods: number): Promise<void> {
  if (!Number.isInteger(pods) || pods < 1) throw new Error('usage: lab-load [PODS]');
  const send = connectToLab(process.env.KUBECONFIG);
  for (const name of NAMESPACES) await send('POST', '/api/v1/namespaces', { metadata: { name } });

  const workloads = Math.ceil(pods / PODS_PER_WORKLOAD);
  let next = 0;
  const write = async (): Promise<void> => {
    while (next < workloads) await createWorkload(send, next++);
  };
  await Promise.all(Array.from({ length: WRITERS }, write));
  console.log(`${workloads} Deployments, ${workloads * PODS_PER_WORKLOAD} pods`);
}

loadFleet(Number(process.argv[2] ?? 5000)).catch((error: Error) => {
  console.error(error.message);
  process.exit(2);
});
