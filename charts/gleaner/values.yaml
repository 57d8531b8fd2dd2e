# Names this cluster in notifications.
clusterName: ""

# The label that names an object's team: its own, else its namespace's. Empty means "team".
teamLabel: ""

# Your monthly unit prices, which give findings a cost: storageGiBMonth, storageClasses.NAME, cpuCoreMonth, memoryGiBMonth
# and loadBalancerMonth.
prices: {}

# Built-in policies by name; "gleaner policies" lists them. The policies of the default scan are installed and only report.
# Any other policy is installed once it has an entry here. README.md lists the settings.
policies: {}
#   unused-configmaps:
#     action: Delete        # also grants the rights to delete ConfigMaps, and to undo that
#     actAfter: 3d          # how long a finding is announced before it is deleted; 0 turns the wait off
#     maxPerRun: 20         # how many objects one run deletes; it follows blastRadiusLimit.maxCount unless set
#     schedule: "0 3 * * *"
#     exclude: [{namespaces: ["team-*"]}]
#   unused-secrets: {enabled: false}
#   evicted-pods: {enabled: true}

# Settings for every built-in policy. The action can be set only for each policy on its own.
policyDefaults:
  # False installs only the policies that have an entry under "policies".
  enabled: true
  timeZone: ""
  # Also writes each namespace's findings into that namespace, where everyone with the role view reads them.
  namespacedReports: false
  exclude: []
  skipKinds: []
  notifications: []
  # - name: slack
  #   type: Slack
  #   notificationRef: {name: slack}   # a Secret in the release's namespace

rbac:
  create: true
  # Let your own Cleaners delete, or transform, objects of any kind. extraRules can grant less.
  allowDelete: false
  allowTransform: false
  # More rules for the controller's ClusterRole.
  extraRules: []
  # Where the controller may delete, a ValidatingAdmissionPolicy limits its rights to create objects and to patch volumes.
  # Without the policy, as on Kubernetes before 1.30, it gets no right to put a Secret back.
  admissionPolicy: true
  # Keeps the right to end the holds on volumes after you have turned deletion off. Helm finds such holds by itself.
  # Set this if the chart is rendered without a cluster, as Argo CD does, until "gleaner backups" shows no held volume.
  endVolumeHolds: false
  # ServiceAccounts that may read /metrics, each as {name, namespace}.
  metricsReaders: []

# Runs every Cleaner as Scan, and withholds every right to delete, transform, restore or hold, except those in extraRules.
readOnly: false

backups:
  # How long backups are kept, such as 30d, and how much they may hold together, such as 512Mi.
  # Empty means the controller's default.
  retention: ""
  maxSize: ""

# Lets teams write NamespacedCleaners, which run as a ServiceAccount of their namespace.
namespacedCleaners:
  # This gives the controller the right to impersonate ServiceAccounts in every namespace, kube-system included.
  enabled: false
  # Limits that right to accounts with these names, such as [gleaner]. Empty means any account.
  serviceAccountNames: []
  # The hosts that their notifications and metric sources may call, each HOST or HOST:PORT, such as [slack.com].
  allowedHosts: []
  # A ValidatingAdmissionPolicy (Kubernetes 1.30) lets only those write a NamespacedCleaner who may impersonate its account.
  admissionPolicy: true
  # How many run in one namespace, and the least time between two runs of one.
  maxCleaners: 10
  minInterval: 1m
  # The most that spec.timeout gives a run, and how many namespaces have a run at the same time.
  timeout: 2m
  concurrentRuns: 3
  # The memory of one script, and the size of one namespace's backups.
  luaMemory: 64Mi
  backupMaxSize: 32Mi

# Also writes wgpolicyk8s.io PolicyReports. Their CRDs must be installed.
policyReports:
  enabled: false

crds:
  # Lets the controller create its CRDs and bring them up to date at start. Helm itself leaves crds/ out only with --skip-crds.
  install: true
  # Accepted only so that k8s-cleaner's values still load. Uninstalling always keeps the CRDs, and so your Cleaners.
  keep: true

controller:
  image:
    # "make image" builds the image. Push it to your own registry, and name that here.
    registry: ""
    repository: gleaner
    # Empty means the chart's appVersion.
    tag: ""
    pullPolicy: IfNotPresent
  # More flags, as a map: {worker-number: 10}.
  args: {}
  # More environment variables, such as HTTPS_PROXY.
  env: []
  # The memory of one Lua script, such as 512Mi. Empty means the controller's default.
  luaMemory: ""
  ports:
    - {name: metrics, containerPort: 8443, protocol: TCP}
    - {name: healthz, containerPort: 9440, protocol: TCP}
  # Empty means requests of 100m and 256Mi, and a memory limit of 1536Mi, which also decides how many Lua workers
  # run at once. Your value replaces both, so that a low limit of yours cannot conflict with the default request.
  resources: {}
  securityContext:
    enabled: true
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    runAsNonRoot: true
    capabilities:
      drop: [ALL]
  livenessProbe:
    enabled: true
    httpGet: {path: /healthz, port: healthz}
    initialDelaySeconds: 15
    periodSeconds: 20
    timeoutSeconds: 5
  readinessProbe:
    enabled: true
    httpGet: {path: /readyz, port: healthz}
    periodSeconds: 10
    timeoutSeconds: 5
  volumeMounts: []

# One replica leads and the others stand by.
replicaCount: 1
# How many old ReplicaSets to keep.
historyLimit: 3

# More Deployments, by name. Each runs the Cleaners labelled gleaner.dev/shard=<name>; the main one runs all others.
shards: {}
#   heavy:
#     replicaCount: 1
#     resources: {limits: {memory: 4Gi}}

podDisruptionBudget:
  enabled: false
  maxUnavailable: 1

networkPolicy:
  enabled: false
  # NetworkPolicy peers that may reach the metrics port, and the dashboard. Empty means any.
  metricsFrom: []
  webFrom: []
  # Egress rules. Empty leaves egress open. Allow the API server, DNS and your notification channels.
  egress: []

serviceAccount:
  create: true
  name: ""
  annotations: {}
  automount: true

nameOverride: ""
fullnameOverride: ""
imagePullSecrets: []
podAnnotations: {}
podLabels: {}
podSecurityContext:
  enabled: true
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault
priorityClassName: ""
volumes: []
nodeSelector: {}
tolerations: []
affinity: {}
topologySpreadConstraints: []

serviceMonitor:
  enabled: false
  # Empty means the release's namespace.
  namespace: ""
  labels: {}
  annotations: {}
  # Replaces the labels by which the ServiceMonitor finds the Service.
  matchLabels: {}
  targetLabels: []
  jobLabel: app.kubernetes.io/name
  endpoint:
    interval: 30s
    scrapeTimeout: ""
    metricRelabelings: []
    relabelings: []
    # A token from a Secret in place of Prometheus's own, such as {credentials: {name: scrape-token, key: token}}.
    authorization: {}
    # The controller signs its own certificate.
    tlsConfig:
      insecureSkipVerify: true

prometheusRule:
  enabled: false
  namespace: ""
  labels: {}
  # Added to every alert, for routing. A severity here replaces the shipped ones.
  alertLabels: {}
  # Names of alerts to leave out.
  disabled: []
  # How long a finding may remain before GleanerFindingsPersist fires.
  findingsPersistSeconds: 86400
  # Keeps alerts firing while the controller restarts. Empty leaves it out, for Prometheus before 2.42.
  keepFiringFor: 5m

# A ConfigMap for Grafana's dashboard sidecar.
grafanaDashboard:
  enabled: false
  namespace: ""
  labels:
    grafana_dashboard: "1"
  annotations: {}

# The web dashboard. Visitors sign in with a Kubernetes token, so give the Ingress TLS.
web:
  enabled: false
  port: 9080
  readOnly: false
  ingress:
    enabled: false
    className: ""
    annotations: {}
    host: ""
    tls: []

# Your own knowledge packs, by name. Each is a pack's fields, or its file's text (--set-file knowledge.NAME=pack.yaml).
knowledge: {}

# More objects for the release. Each is rendered as a template.
extraObjects: []
