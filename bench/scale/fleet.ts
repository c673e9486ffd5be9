import { join } from 'node:path';
import { Lab } from '../../lab/lab';
import { runProgram } from '../../lab/run-program';
import { withLab } from '../with-lab';

/** A new lab with so many pods, or one that is already running. */
export function withFleet<Result>(
  fleet: { pods: number } | { port: number },
  signal: AbortSignal,
  work: (lab: Lab) => Promise<Result>,
): Promise<Result> {
  if ('port' in fleet) return work(new Lab(fleet.port));
  const loadAndWork = async (lab: Lab): Promise<Result> => {
    console.error(`Loading ${fleet.pods} pods.`);
    const env = { KUBECONFIG: lab.kubeconfig() };
    await runProgram(join(lab.dir, 'bin', 'lab-load'), [String(fleet.pods)], { env, signal });
    return work(lab);
  };
  return withLab(signal, loadAndWork, { bare: true });
}
