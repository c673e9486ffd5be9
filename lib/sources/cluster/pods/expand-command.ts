import { ProbedeckError } from '../../../model/api/errors';
import type { PodManifest } from '../../../model/kubernetes/manifest';
import type { Replica } from '../../../model/kubernetes/workload';
import { secretsIn } from '../../../model/masking/masking';
import { isSecretVariable } from '../../../model/masking/secrets';
import { PODS } from '../../kinds';
import { allContainers } from '../../slim/pod-spec';
import type { ApiClient } from '../client/api-client';
import { objectPath } from '../client/api-paths';

const ESCAPE_OR_REFERENCE = /\$\$|\$\(([^)]{0,1000})\)/g;

/**
 * As the kubelet does it for a probe: `$$` is `$`, a variable with `valueFrom` is empty, and an undefined one stays as
 * it is written. Throws rather than put in a secret, since pods/exec has the command in its URL, which is logged.
 */
export function expandVariables(command: string[], env: { name: string; value?: unknown }[]): string[] {
  const values = new Map(env.map(({ name, value }) => [name, String(value ?? '')]));
  const used = new Map<string, string>();
  const expand = (written: string, name: string | undefined): string => {
    if (name === undefined) return '$';
    const value = values.get(name);
    if (value) used.set(name, value);
    return value ?? written;
  };
  const expanded = command.map((word) => word.replace(ESCAPE_OR_REFERENCE, expand));
  const secrets = secretsIn({ exec: { command: expanded } });
  for (const [name, value] of used) {
    if (!isSecretVariable(name, value) && !secrets.some((secret) => secret.includes(value))) continue;
    throw new ProbedeckError(
      'cannot-test',
      `The command uses $(${name}), which looks like a secret, and the cluster's audit log would record its value. ` +
        `To test it, make the probe run the command with sh -c, and write $${name}.`,
    );
  }
  return expanded;
}

/** No env value is cached, so the pod is read again if the command may need one. */
export async function expandCommand(client: ApiClient, { pod, spec }: Replica, command: string[]): Promise<string[]> {
  if (!command.some((word) => word.includes('$('))) return expandVariables(command, []);
  const { body } = await client.json<PodManifest>({ path: objectPath(PODS, pod.ref) });
  const container = allContainers(body.spec).find(({ name }) => name === spec.name);
  if (!container || body.metadata.uid !== pod.ref.uid)
    throw new ProbedeckError('not-found', `${pod.ref.name} has been replaced. Run the test again.`);
  return expandVariables(command, container.env ?? []);
}
