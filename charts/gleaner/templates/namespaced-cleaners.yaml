{{- $teams := .Values.namespacedCleaners | default dict }}
{{- if $teams.enabled }}
{{- $name := printf "%s-namespacedcleaners" (include "gleaner.fullname" .) }}
{{- if .Values.rbac.create }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-controller
  labels: {{- include "gleaner.labels" . | nindent 4 }}
rules:
  # The controller runs each NamespacedCleaner as a ServiceAccount. Whoever has its token can act as any of these accounts.
  - apiGroups: [""]
    resources: [serviceaccounts]
    {{- with $teams.serviceAccountNames }}
    resourceNames: {{ toJson . }}
    {{- end }}
    verbs: [impersonate]
  - apiGroups: [gleaner.dev]
    resources: [namespacedcleaners]
    verbs: [get, list, watch]
  - apiGroups: [gleaner.dev]
    resources: [namespacedcleaners/status]
    verbs: [update]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}-controller
  labels: {{- include "gleaner.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $name }}-controller
subjects:
  - kind: ServiceAccount
    name: {{ include "gleaner.serviceAccountName" . }}
    namespace: {{ .Release.Namespace | quote }}
---
# The status and the reports stay the controller's alone.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}-editor
  labels: {{- include "gleaner.labelsWith" (list . (dict "gleaner.dev/ignore" "true" "rbac.authorization.k8s.io/aggregate-to-edit" "true" "rbac.authorization.k8s.io/aggregate-to-admin" "true")) | nindent 4 }}
rules:
  - apiGroups: [gleaner.dev]
    resources: [namespacedcleaners]
    verbs: [get, list, watch, create, update, patch, delete, deletecollection]
  - apiGroups: [gleaner.dev]
    resources: [namespacedreports]
    verbs: [get, list, watch]
{{- end }}
{{- /* This does not depend on the cluster's capabilities, so that a cluster or a renderer without them fails instead of leaving it out. */}}
{{- if ne (toString $teams.admissionPolicy) "false" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "gleaner.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {apiGroups: [gleaner.dev], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [namespacedcleaners]}
  # Annotations start and approve runs, and labels choose the shard. The garbage collector changes none of these.
  matchConditions:
    - name: changes-what-runs
      expression: >-
        request.operation == 'CREATE' || object.spec != oldObject.spec ||
        ['annotations', 'labels'].exists(field, dyn(object.metadata)[?field] != dyn(oldObject.metadata)[?field])
  validations:
    - reason: Forbidden
      expression: >-
        authorizer.group('').resource('serviceaccounts').namespace(request.namespace).name(object.spec.serviceAccountName)
        .check('impersonate').allowed()
      messageExpression: >-
        'a NamespacedCleaner runs as its ServiceAccount, so you need the verb impersonate on the ServiceAccount ' +
        object.spec.serviceAccountName + ' in ' + request.namespace
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "gleaner.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
{{- end }}
