/** A webhook that adds a container to pods. */
interface Injector {
  /** The label or annotation that it leaves on the pod. */
  marker: string;
  /** Absent where the user names the container. */
  container?: string;
  /** Where the container's probes come from, given the marker's value. */
  origin(value: string): string;
}

export const INJECTORS: readonly Injector[] = [
  {
    marker: 'sidecar.istio.io/status',
    container: 'istio-proxy',
    origin: () =>
      "Istio injects this container. Its probes come from the injector's template, and from the pod template's readiness.status.sidecar.istio.io/* annotations.",
  },
  {
    marker: 'linkerd.io/proxy-version',
    container: 'linkerd-proxy',
    origin: () =>
      "Linkerd injects this container. Its probes come from the proxy values of Linkerd's own installation.",
  },
  {
    marker: 'dapr.io/enabled',
    container: 'daprd',
    origin: () =>
      "Dapr injects this container. Its probes come from the pod template's dapr.io/sidecar-liveness-probe-* and dapr.io/sidecar-readiness-probe-* annotations.",
  },
  {
    marker: 'sidecar.opentelemetry.io/injected',
    container: 'otc-container',
    origin: (collector) =>
      `The OpenTelemetry operator injects this container. Its probes come from OpenTelemetryCollector ${collector.replace('.', '/')}, and a change there affects only new pods.`,
  },
  {
    marker: 'kruise.io/sidecarset-injected-list',
    origin: (sets) =>
      `OpenKruise injects containers into these pods. Look for this one's probes in SidecarSet ${sets}.`,
  },
];

/**
 * Where an injected container's probes come from, if its injector is known. With no template to show that it was
 * injected, only its name can tell.
 */
export function describeInjector(
  container: string,
  hints: Record<string, string>,
  injected: boolean,
): string | undefined {
  const injector = INJECTORS.find(
    ({ marker, container: name }) => marker in hints && (name === undefined ? injected : name === container),
  );
  return injector?.origin(hints[injector.marker] ?? '');
}
