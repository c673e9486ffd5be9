import { join } from 'node:path';
import { installLab, Lab, whyLabCannotRun } from '../lab/lab';
import { freePort } from './free-port';
import { ROOT, SHOP_MANIFESTS } from './paths';

async function deployShop(lab: Lab): Promise<void> {
  await lab.kubectl(['apply', '-f', join(ROOT, 'demo', 'before-release.yaml')]);
  await lab.kubectl(['rollout', 'status', 'deployment', '-n', 'shop', '--timeout=2m']);
  await lab.kubectl(['apply', '-f', SHOP_MANIFESTS]);
}

/** Starts a new lab that runs the shop. The caller takes it down; a start that fails leaves nothing behind. */
export async function startPracticeCluster(signal: AbortSignal): Promise<Lab> {
  const whyNoLab = await whyLabCannotRun();
  if (whyNoLab) throw new Error(whyNoLab);
  await installLab({ signal });

  const lab = new Lab(await freePort());
  console.log(`Starting a one-node Kubernetes cluster in ${lab.dir}. It is removed on exit.`);
  try {
    await lab.up({ backoff: '10s', signal });
    await deployShop(lab);
    return lab;
  } catch (cause) {
    await lab.down();
    // The lines after the first point to logs that were just deleted with the folder.
    const [reason] = (cause as Error).message.split('\n');
    throw new Error(`${reason} To keep its logs, run: npm run lab -- up`, { cause });
  }
}
