import type { RevertForecast } from '../../model/api/change';
import type { Destination } from '../../model/kubernetes/destination';
import type { WorkloadContainer } from '../../model/kubernetes/workload';
import type { PendingWrite } from '../../owners/deploy-tool';
import { pauseLabelOf } from '../../owners/pauses';
import { DEPLOY_TOOLS } from '../../owners/tool-registry';
import type { Finder } from '../../sources/source';

/** Whether and when someone else will revert a change to the target. Null where nobody is known to write there. */
export async function forecastRevert(
  finder: Finder | null,
  { target, overruledBy, deployer }: Pick<Destination, 'target' | 'overruledBy' | 'deployer'>,
  { fresh, write = null, container }: { fresh: boolean; write?: PendingWrite | null; container?: WorkloadContainer },
): Promise<RevertForecast | null> {
  if (overruledBy) {
    const by = `${overruledBy.kind} ${overruledBy.name}`;
    const label = container && pauseLabelOf(overruledBy, container);
    if (label) {
      return {
        by,
        automatic: false,
        sentence: `${by} owns this ${target.kind}, and reverts this once its label ${label} is removed.`,
      };
    }
    const sentence = `${by} owns this ${target.kind}, so this will probably be reverted when its operator next reconciles.`;
    return { by, automatic: true, sentence };
  }
  if (!deployer) return null;
  const tool = DEPLOY_TOOLS[deployer.tool];
  const { name, namespace } = deployer;
  const settings =
    tool.settings && name && finder ? await finder.find({ ...tool.settings, name, namespace }, { fresh }) : null;
  return { by: tool.name, ...tool.forecast(deployer, settings, target, write) };
}
