import { isMeshProxy } from '../model/kubernetes/mesh';
import { portOf } from '../model/probe/probe';
import type { ContainerSpec, ServicePort } from '../model/kubernetes/records';
import type { Service, WorkloadContainer } from '../model/kubernetes/workload';
import { siblingsOf } from './pod';

/** One port of a Service that leads to a container. */
export interface ServiceRoute {
  service: Service;
  /** As the Service writes it. */
  target: ServicePort['target'];
  port: number;
  /** Going by the names, only a scraper calls it. */
  metrics: boolean;
}

const METRICS_PORT = /\b(metrics|prom|prometheus|telemetry|exporter|monitoring)\b/;
const METRICS_SERVICE = /\b(metrics|exporter)$/;
/** kube-rbac-proxy checks who may scrape its pod. */
const EXPORTER = /exporter$|^metrics$|^kube-rbac-proxy/;

/** A helper beside the app, whatever its port is called. Alone in its pod, it may export anything. */
function isExporter(container: WorkloadContainer): boolean {
  const isNamedSo = ({ name, image }: ContainerSpec): boolean =>
    EXPORTER.test(name) || EXPORTER.test(image.split('/').at(-1)?.split(/[:@]/)[0] ?? '');
  return isNamedSo(container.spec) && siblingsOf(container).some((other) => other.role === 'app' && !isNamedSo(other));
}

/** Those that select its pods, and that heed readiness. Unknown Services count as none here. */
export function gatedServices({ workload }: WorkloadContainer): Service[] {
  return (workload.services ?? []).filter(({ publishesUnready }) => !publishesUnready);
}

/** A port need not be declared. It is then taken for a lone container's, unless that lists others and not this one. */
function ownsUndeclared(container: WorkloadContainer, port: number): boolean {
  const { spec } = container;
  const rivals = siblingsOf(container).filter(
    ({ role, ports }) => role === 'app' || ports.some((own) => own.port === port),
  );
  if (spec.role !== 'app' || container.injected || isMeshProxy(spec) || rivals.length > 0) return false;
  return spec.ports.length === 0 || Object.values(spec.probes).some((probe) => probe && portOf(probe, []) === port);
}

/** Those that carry requests come before those for metrics. */
export function routesTo(container: WorkloadContainer): ServiceRoute[] {
  const routes = gatedServices(container).flatMap((service) =>
    service.ports.flatMap(({ name, target }): ServiceRoute[] => {
      const declared = container.spec.ports.find((own) => own.name === target || own.port === target);
      const port = declared?.port ?? (typeof target === 'number' && ownsUndeclared(container, target) ? target : null);
      const metrics =
        METRICS_PORT.test(`${name} ${declared?.name}`) || METRICS_SERVICE.test(service.name) || isExporter(container);
      return port === null ? [] : [{ service, target, port, metrics }];
    }),
  );
  return routes.sort((a, b) => Number(a.metrics) - Number(b.metrics));
}
