{{- if .Values.rbac.create }}
{{- $fullname := include "gleaner.fullname" . }}
{{- $rights := include "gleaner.rights" . | fromYaml }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $fullname }}
  labels: {{- include "gleaner.labels" . | nindent 4 }}
rules:
  # Any kind may refer to a Secret, so scans list them all.
  - apiGroups: ["*"]
    resources: ["*"]
    verbs: [list]
  # "get" has no wildcard in the core group, where it would cover pods/exec and nodes/proxy.
  - apiGroups: [""]
    resources: [configmaps, endpoints, limitranges, namespaces, nodes, persistentvolumeclaims, persistentvolumes, pods, pods/log,
      podtemplates, replicationcontrollers, resourcequotas, secrets, serviceaccounts, services]
    verbs: [get]
  - apiGroups: [admissionregistration.k8s.io, apiextensions.k8s.io, apps, autoscaling, batch, coordination.k8s.io, discovery.k8s.io,
      networking.k8s.io, policy, rbac.authorization.k8s.io, scheduling.k8s.io, storage.k8s.io]
    resources: ["*"]
    verbs: [get]
  # Cleaners are patched only to remove k8s-cleaner's finalizers.
  - apiGroups: [apps.projectsveltos.io]
    resources: [cleaners]
    verbs: [get, watch, patch]
  - apiGroups: [apps.projectsveltos.io]
    resources: [cleaners/status, cleaners/finalizers]
    verbs: [get, update, patch]
  - apiGroups: [apps.projectsveltos.io]
    resources: [reports]
    verbs: [get, create, update, patch, delete]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [create, patch]
  # The controller authenticates and authorizes each request for /metrics.
  - apiGroups: [authentication.k8s.io]
    resources: [tokenreviews]
    verbs: [create]
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  {{- if .Values.crds.install }}
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [cleaners.apps.projectsveltos.io, reports.apps.projectsveltos.io]
    verbs: [update, patch]
  # An upgrade by Helm does not install these, so the controller does.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [namespacedcleaners.gleaner.dev, namespacedreports.gleaner.dev]
    verbs: [create, update, patch]
  {{- end }}
  {{- if .Values.policyReports.enabled }}
  - apiGroups: [wgpolicyk8s.io]
    resources: [policyreports, clusterpolicyreports]
    verbs: [get, create, update, delete]
  {{- end }}
  {{- if not .Values.readOnly }}
  {{- $index := .Files.Get "policies.yaml" | fromYaml }}
  {{- range $name := (include "gleaner.policies" . | fromYaml).install }}
  {{- if eq (dig "action" "Scan" (get ($.Values.policies | default dict) $name | default dict)) "Delete" }}
  # policies.{{ $name }}.action=Delete grants this.
  {{- range $group, $resources := (get $index $name).candidates }}
  - apiGroups: [{{ quote $group }}]
    resources: {{ toJson $resources }}
    verbs: [delete{{ if dig $name "quarantine" "" $.Values.policies }}, patch{{ end }}]
  {{- end }}
  {{- end }}
  {{- end }}
  {{- if .Values.rbac.allowDelete }}
  - apiGroups: ["*"]
    resources: ["*"]
    verbs: [delete]
  {{- end }}
  {{- if .Values.rbac.allowTransform }}
  - apiGroups: ["*"]
    resources: ["*"]
    verbs: [patch]
  {{- end }}
  {{- end }}
  {{- if $rights.restore }}
  # The controller puts back an object that came into use while it was being deleted. It may create no other kind,
  # because a workload or a binding would give it more rights. Secrets have a role of their own.
  - apiGroups: [""]
    resources: [configmaps, persistentvolumeclaims]
    verbs: [create]
  {{- end }}
  {{- if $rights.holdVolumes }}
  # The controller holds the volume of a claim that it deletes, and ends the hold when the backup expires.
  - apiGroups: [""]
    resources: [persistentvolumes]
    verbs: [patch]
  {{- end }}
  {{- with .Values.rbac.extraRules }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $fullname }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "gleaner.labels" . | nindent 4 }}
rules:
  # The controller stores its backups as Secrets.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create, update, patch, delete]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create, update]
{{- range list "ClusterRole" "Role" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ . }}Binding
metadata:
  name: {{ $fullname }}
  {{- if eq . "Role" }}
  namespace: {{ $.Release.Namespace | quote }}
  {{- end }}
  labels: {{- include "gleaner.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ . }}
  name: {{ $fullname }}
subjects:
  - kind: ServiceAccount
    name: {{ include "gleaner.serviceAccountName" $ }}
    namespace: {{ $.Release.Namespace | quote }}
{{- end }}
{{- end }}
