{{- $controller := .Values.controller }}
{{- $ports := include "gleaner.ports" . | fromYaml }}
{{- $ownTmp := false }}
{{- range $controller.volumeMounts }}{{ $ownTmp = or $ownTmp (eq (clean .mountPath) "/tmp") }}{{ end }}
{{- $mounts := concat ($ownTmp | ternary list (list (dict "name" "gleaner-tmp" "mountPath" "/tmp"))) ($controller.volumeMounts | default list) }}
{{- $volumes := concat ($ownTmp | ternary list (list (dict "name" "gleaner-tmp" "emptyDir" dict))) (.Values.volumes | default list) }}
{{- $annotations := deepCopy (.Values.podAnnotations | default dict) }}
{{- with .Values.knowledge }}
{{- $mounts = append $mounts (dict "name" "gleaner-knowledge" "mountPath" "/etc/gleaner/knowledge" "readOnly" true) }}
{{- $volumes = append $volumes (dict "name" "gleaner-knowledge" "configMap" (dict "name" (printf "%s-knowledge" (include "gleaner.fullname" $)))) }}
{{- /* The controller reads its packs at start, so a change must replace the Pods. */}}
{{- $_ := set $annotations "gleaner.dev/knowledge-checksum" (toJson . | sha256sum) }}
{{- end }}
{{- with .Values.prices }}
{{- $mounts = append $mounts (dict "name" "gleaner-prices" "mountPath" "/etc/gleaner/prices" "readOnly" true) }}
{{- $volumes = append $volumes (dict "name" "gleaner-prices" "configMap" (dict "name" (printf "%s-prices" (include "gleaner.fullname" $)))) }}
{{- $_ := set $annotations "gleaner.dev/prices-checksum" (toJson . | sha256sum) }}
{{- end }}
{{- range $name, $deployment := include "gleaner.deployments" . | fromYaml }}
{{- $selector := set (include "gleaner.selectorLabels" $ | fromYaml) "gleaner.dev/shard" $deployment.shard }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "gleaner.labels" $ | nindent 4 }}
spec:
  replicas: {{ $deployment.replicaCount }}
  revisionHistoryLimit: {{ $.Values.historyLimit }}
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  template:
    metadata:
      labels: {{- include "gleaner.labelsWith" (list $ (merge (deepCopy $selector) ($.Values.podLabels | default dict))) | nindent 8 }}
      {{- with $annotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "gleaner.serviceAccountName" $ }}
      {{- if $.Values.podSecurityContext.enabled }}
      securityContext: {{- omit $.Values.podSecurityContext "enabled" | toYaml | nindent 8 }}
      {{- end }}
      {{- range $field := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" }}
      {{- with get $.Values $field }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      containers:
        - name: controller
          {{- with $controller.image }}
          {{- $path := list (.registry | default "" | trimSuffix "/") .repository | compact | join "/" }}
          image: {{ printf "%s:%s" $path (include "gleaner.text" (.tag | default $.Chart.AppVersion)) | quote }}
          imagePullPolicy: {{ .pullPolicy }}
          {{- end }}
          command: [/manager]
          args:
            - controller
            - --leader-elect
            - --diagnostics-address=:{{ $ports.metrics.containerPort }}
            - --health-addr=:{{ $ports.healthz.containerPort }}
            {{- range $flag, $value := dict "cleaner-selector" $deployment.selector "cluster-name" $.Values.clusterName "team-label" $.Values.teamLabel "lua-memory" $controller.luaMemory "backup-retention" $.Values.backups.retention "backup-max-size" $.Values.backups.maxSize }}
            {{- with $value }}
            - {{ printf "--%s=%s" $flag . | quote }}
            {{- end }}
            {{- end }}
            {{- if $.Values.knowledge }}
            - --knowledge=/etc/gleaner/knowledge
            {{- end }}
            {{- if $.Values.prices }}
            - --prices=/etc/gleaner/prices/prices.yaml
            {{- end }}
            {{- if $.Values.readOnly }}
            - --read-only
            {{- end }}
            {{- if not $.Values.crds.install }}
            - --update-crds=false
            {{- end }}
            {{- $teams := $.Values.namespacedCleaners | default dict }}
            {{- if $teams.enabled }}
            - --namespaced-cleaners
            {{- range $flag, $value := dict "allowed-hosts" (join "," $teams.allowedHosts) "max-cleaners" $teams.maxCleaners "min-interval" $teams.minInterval "timeout" $teams.timeout "concurrent-runs" $teams.concurrentRuns "lua-memory" $teams.luaMemory "backup-max-size" $teams.backupMaxSize }}
            {{- with $value }}
            - {{ printf "--namespaced-%s=%s" $flag (include "gleaner.text" .) | quote }}
            {{- end }}
            {{- end }}
            {{- end }}
            {{- if $.Values.policyReports.enabled }}
            - --policy-reports
            {{- end }}
            {{- if $.Values.web.enabled }}
            - --enable-web
            - --web-port={{ $.Values.web.port }}
            {{- if or $.Values.web.readOnly $.Values.readOnly }}
            - --web-read-only
            {{- end }}
            {{- end }}
            {{- with include "gleaner.extraArgs" $ | trim }}
            {{- nindent 12 . }}
            {{- end }}
          env:
            - name: NAMESPACE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.namespace
            {{- with $controller.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            {{- range $ports }}
            - {{ toYaml . | indent 14 | trim }}
            {{- end }}
          {{- range $field := list "livenessProbe" "readinessProbe" "securityContext" }}
          {{- $settings := get $controller $field | default dict }}
          {{- if $settings.enabled }}
          {{ $field }}: {{- omit $settings "enabled" | toYaml | nindent 12 }}
          {{- end }}
          {{- end }}
          {{- with $deployment.resources }}
          resources: {{- toYaml . | nindent 12 }}
          {{- end }}
          volumeMounts: {{- toYaml $mounts | nindent 12 }}
      volumes: {{- toYaml $volumes | nindent 8 }}
{{- if $.Values.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "gleaner.labels" $ | nindent 4 }}
spec:
  maxUnavailable: {{ $.Values.podDisruptionBudget.maxUnavailable }}
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
{{- end }}
{{- end }}
