# Resources that can define a container's probes, by API group. These are read, and patched when the service account writes.
holders:
  '': [replicationcontrollers, podtemplates]
  apps: [deployments, statefulsets, daemonsets, replicasets]
  batch: [cronjobs]
  apps.kruise.io: [clonesets]
  apps.openshift.io: [deploymentconfigs]
  argoproj.io: [rollouts]
  ceph.rook.io: [cephclusters, cephfilesystems, cephnfses, cephobjectstores]
  elasticsearch.k8s.elastic.co: [elasticsearches]
  kafka.strimzi.io: [kafkas, kafkaconnects, kafkamirrormaker2s, kafkabridges]
  kibana.k8s.elastic.co: [kibanas]
  monitoring.coreos.com: [prometheuses, alertmanagers]
  opentelemetry.io: [opentelemetrycollectors]
  postgresql.cnpg.io: [clusters]
  rabbitmq.com: [rabbitmqclusters]
  serving.knative.dev: [services, configurations]

# Resources that are only read.
others:
  '': [pods, events, services]
  apps: [controllerrevisions]
  autoscaling: [horizontalpodautoscalers]
  batch: [jobs]
  core.strimzi.io: [strimzipodsets]
  kafka.strimzi.io: [kafkanodepools]
  networking.k8s.io: [ingresses]
  policy: [poddisruptionbudgets]
  serving.knative.dev: [revisions]
