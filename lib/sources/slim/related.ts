import type {
  AutoscalerManifest,
  BudgetManifest,
  IngressManifest,
  Manifest,
  ServiceManifest,
} from '../../model/kubernetes/manifest';
import type {
  AutoscalerRecord,
  BudgetRecord,
  RelatedRecord,
  IngressRecord,
  ServiceListRecord,
  ServiceRecord,
} from '../../model/kubernetes/records';
import { readMetadata } from './metadata';

function identify(apiVersion: string, kind: string, manifest: Manifest): Pick<RelatedRecord, 'ref' | 'createdAt'> {
  const { ref, createdAt } = readMetadata({ apiVersion, kind }, manifest);
  return { ref, createdAt };
}

export function slimService(manifest: ServiceManifest): ServiceRecord {
  const { spec } = manifest;
  return {
    type: 'service',
    ...identify('v1', 'Service', manifest),
    serviceType: spec?.type ?? 'ClusterIP',
    clusterIp: spec?.clusterIP && spec.clusterIP !== 'None' ? spec.clusterIP : null,
    selector: (spec?.type !== 'ExternalName' && spec?.selector) || {},
    ports: (spec?.ports ?? [])
      .filter(({ protocol }) => (protocol ?? 'TCP') === 'TCP')
      .map(({ name, port, targetPort }) => ({ name: name ?? null, port, target: targetPort || port })),
    publishesUnready: spec?.publishNotReadyAddresses === true,
    headless: spec?.clusterIP === 'None',
  };
}

export function serviceList(namespace = ''): ServiceListRecord {
  const ref = { apiVersion: 'v1', kind: 'ServiceList', namespace, name: '', uid: `${namespace}/ServiceList` };
  return { type: 'service-list', ref, createdAt: 0 };
}

export function slimIngress(manifest: IngressManifest): IngressRecord {
  const { spec } = manifest;
  const routed = (spec?.rules ?? []).flatMap(({ http }) => http?.paths ?? []).map(({ backend }) => backend);
  const names = [spec?.defaultBackend, spec?.backend, ...routed].flatMap(
    (backend) => backend?.service?.name ?? backend?.serviceName ?? [],
  );
  const hosts = (spec?.rules ?? []).flatMap(({ host }) => (host && !host.startsWith('*') ? host : []));
  return {
    type: 'ingress',
    ...identify('networking.k8s.io/v1', 'Ingress', manifest),
    services: [...new Set(names)],
    hosts,
  };
}

export function slimBudget(manifest: BudgetManifest): BudgetRecord {
  const { apiVersion, spec } = manifest;
  const labels = spec?.selector?.matchLabels ?? {};
  const requirements = (spec?.selector?.matchExpressions ?? []).map(({ key, operator, values }) => ({
    key,
    operator,
    values: values ?? [],
  }));
  const empty = Object.keys(labels).length + requirements.length === 0;
  // An empty selector selects every pod in policy/v1, and selected none before.
  const selectsNone = !spec?.selector || (empty && apiVersion === 'policy/v1beta1');
  return {
    type: 'budget',
    ...identify('policy/v1', 'PodDisruptionBudget', manifest),
    selector: selectsNone ? null : { labels, requirements },
    unhealthyPodEvictionPolicy: spec?.unhealthyPodEvictionPolicy ?? null,
  };
}

export function slimAutoscaler(manifest: AutoscalerManifest): AutoscalerRecord {
  const { scaleTargetRef, metrics } = manifest.spec ?? {};
  return {
    type: 'autoscaler',
    ...identify('autoscaling/v2', 'HorizontalPodAutoscaler', manifest),
    target: { kind: scaleTargetRef?.kind ?? '', name: scaleTargetRef?.name ?? '' },
    // With no metrics, as in autoscaling/v1, it scales on CPU.
    scalesOnCpu:
      !metrics?.length ||
      metrics.some(({ resource, containerResource }) => (resource ?? containerResource)?.name === 'cpu'),
  };
}
