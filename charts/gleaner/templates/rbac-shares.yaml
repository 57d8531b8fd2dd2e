{{- if .Values.rbac.create }}
{{- $fullname := include "gleaner.fullname" . }}
# The controller writes each namespace's share of a Report, and the reports of NamespacedCleaners.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $fullname }}-namespacedreports-writer
  labels: {{- include "gleaner.labels" . | nindent 4 }}
rules:
  - apiGroups: [gleaner.dev]
    resources: [namespacedreports]
    verbs: [get, list, create, update, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $fullname }}-namespacedreports-writer
  labels: {{- include "gleaner.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $fullname }}-namespacedreports-writer
subjects:
  - kind: ServiceAccount
    name: {{ include "gleaner.serviceAccountName" . }}
    namespace: {{ .Release.Namespace | quote }}
---
# Whoever has view, edit or admin in a namespace reads its NamespacedReports. None of those roles may write one.
# They also read NamespacedCleaners when those are off, since a kind that a team cannot list lowers its scans' confidence.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $fullname }}-namespacedreports-viewer
  labels: {{- include "gleaner.labelsWith" (list . (dict "gleaner.dev/ignore" "true" "rbac.authorization.k8s.io/aggregate-to-view" "true")) | nindent 4 }}
rules:
  - apiGroups: [gleaner.dev]
    resources: [namespacedreports, namespacedcleaners]
    verbs: [get, list, watch]
{{- end }}
