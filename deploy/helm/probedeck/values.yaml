# See also docs/reference/helm-chart.md.

# Build the image from the Dockerfile, and push it where your cluster can pull it.
image:
  repository: probedeck
  # The default is the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# The public address, such as https://probedeck.example.com.
url: ''
# The cluster's name in the header, such as Production.
label: ''
# Only these namespaces, with a Role in each. If empty, the whole cluster.
namespaces: []

writes:
  enabled: false
  # The rest give the service account more permissions. With sign-in, each user's own permissions apply instead.
  # HTTP probe tests: pods/proxy, which reaches any port of a pod.
  probeTests: false
  # TCP, gRPC and HTTP probe tests: pods/portforward, which also reaches ports on localhost, past NetworkPolicies.
  portForwardTests: false
  # Exec probe tests: pods/exec, which can run any command in a pod, and so read its Secrets.
  execTests: false
  # Unblocking a stalled rollout: deleting and evicting pods.
  freeStalls: false

# The config file's signIn: prefix, groups, and one of oidc and proxy. Without it, access is by token.
signIn: {}

# With sign-in, changes, logs and probe tests need this. Use the names from your provider: the chart adds the prefix.
impersonation:
  enabled: false
  users: []
  groups: []
  # Any user and any group. Anyone who controls the pod is then cluster-admin.
  unrestricted: false

# A Secret whose keys are the names of Probedeck's environment variables. If empty, the chart creates one with a token.
existingSecret: ''
# A Secret with the key "config": a kubeconfig to use in place of the service account, for several clusters.
kubeconfigSecret: ''

# The rest of the config file: rules, ensure, operators, webhook, contexts and offerContexts.
config: {}

rbac:
  # Turn it off when no context of kubeconfigSecret uses the service account, or to bind roles of your own.
  create: true
  # get on pods/log: verdicts use logs as evidence. Without sign-in, it is also needed to show logs.
  logs: true
  # The resources of the operators in config.operators, by API group: {example.com: [databases]}.
  extraOwners: {}

# The address of a Prometheus to read probe latency and CPU throttling from. For a login, put the user in it
# (https://USER@metrics.example.com), and PROBEDECK_PROMETHEUS_PASSWORD in existingSecret. For a bearer token, put
# PROBEDECK_PROMETHEUS_TOKEN there.
prometheus: ''
# Or the path of a token that is renewed, such as /var/run/secrets/kubernetes.io/serviceaccount/token.
prometheusTokenFile: ''
# The tenant to query in Mimir, Cortex or Thanos.
prometheusTenant: ''

history:
  days: 14
  # If false, history, undo and sessions are lost when the pod is deleted.
  persistent: true
  size: 1Gi
  storageClass: ''
  existingClaim: ''

service:
  port: 80

# For the host in url.
ingress:
  enabled: false
  className: ''
  annotations: {}
  # If empty, the ingress controller's default certificate.
  tlsSecret: ''

# Needs PROBEDECK_METRICS_TOKEN in existingSecret.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

# Use "::" in a cluster whose pods have IPv6 addresses.
listenAddress: 0.0.0.0

resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 1Gi

# On OpenShift, set the three ids to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault

extraEnv: []
extraVolumes: []
extraVolumeMounts: []
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ''
