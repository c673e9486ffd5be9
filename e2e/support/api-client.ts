import { ApiClient } from '../../lib/sources/cluster/client/api-client';
import { Credentials } from '../../lib/sources/cluster/credentials/credentials';
import { loadClusterConfig } from '../../lib/sources/cluster/kubeconfig/kubeconfig';
import { TIME_LIMITS } from '../../lib/sources/cluster/time-limits';
import { onTestFinished } from '../../scripts/test-cleanup';

/** The product's client for a kubeconfig's current context, for one test. */
export function clientOf(kubeconfig: string): ApiClient {
  const load = () => loadClusterConfig({ kubeconfig, env: {} });
  const stopping = new AbortController();
  onTestFinished(() => stopping.abort());
  return new ApiClient(load(), new Credentials(load(), load, stopping.signal, TIME_LIMITS));
}
