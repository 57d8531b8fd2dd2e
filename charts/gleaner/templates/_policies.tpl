{{/*
Lists the built-in policies that the values ask for, as {install: [names], skip: {name: reason}}.
Only a real install or upgrade can look at the cluster, so "helm template" skips no policy.
*/}}
{{- define "gleaner.policies" -}}
{{- $index := .Files.Get "policies.yaml" | fromYaml }}
{{- range $name, $_ := .Values.policies }}
{{- if not (hasKey $index $name) }}
{{- fail (printf "policies.%s: there is no such built-in policy. There are: %s" $name (keys $index | sortAlpha | join ", ")) }}
{{- end }}
{{- end }}
{{- $crd := lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "cleaners.apps.projectsveltos.io" }}
{{- $hasOldCRD := and $crd (not (dig "schema" "openAPIV3Schema" "properties" "spec" "properties" "suspend" false (first $crd.spec.versions))) }}
{{- $foreignCleaners := list }}
{{- if $crd }}
{{- range (lookup "apps.projectsveltos.io/v1alpha1" "Cleaner" "" "").items }}
{{- if not (include "gleaner.owns" (list $ .)) }}{{ $foreignCleaners = append $foreignCleaners .metadata.name }}{{ end }}
{{- end }}
{{- end }}
{{- $install := list }}
{{- $skip := dict }}
{{- range $name, $policy := $index }}
{{- $byDefault := or (hasKey ($.Values.policies | default dict) $name) (and $policy.default $.Values.policyDefaults.enabled) }}
{{- if dig "enabled" $byDefault (get ($.Values.policies | default dict) $name | default dict) }}
{{- if $hasOldCRD }}
{{- $_ := set $skip $name "k8s-cleaner's CRD would drop its settings. Once the controller has updated the CRD, run helm upgrade again" }}
{{- else if has $name $foreignCleaners }}
{{- $_ := set $skip $name "a Cleaner of that name exists already, and is left as it is" }}
{{- else }}
{{- $install = append $install $name }}
{{- end }}
{{- end }}
{{- end }}
{{- dict "install" $install "skip" $skip | toYaml }}
{{- end }}

{{/* Returns "true" if this release created the object, and nothing otherwise. It takes (list $ object). */}}
{{- define "gleaner.owns" -}}
{{- $release := (first .).Release }}
{{- $annotations := (last .).metadata.annotations | default dict }}
{{- if and (eq (get $annotations "meta.helm.sh/release-name") $release.Name) (eq (get $annotations "meta.helm.sh/release-namespace") $release.Namespace) }}true{{ end }}
{{- end }}

{{/* Renders a built-in policy's Cleaner with the values applied. The user's exclusions are added to the policy's own. It takes (list $ name). */}}
{{- define "gleaner.cleaner" -}}
{{- $root := first . }}
{{- $name := last . }}
{{- $defaults := $root.Values.policyDefaults }}
{{- $settings := get ($root.Values.policies | default dict) $name | default dict }}
{{- $cleaner := $root.Files.Get (printf "policies/%s.yaml" $name) | fromYaml }}
{{- $spec := $cleaner.spec }}

{{- $labels := dict "gleaner.dev/policy" $name }}
{{- with $settings.shard }}
{{- if not (hasKey ($root.Values.shards | default dict) .) }}{{ fail (printf "policies.%s.shard: shards has no entry %q" $name .) }}{{ end }}
{{- $_ := set $labels "gleaner.dev/shard" . }}
{{- end }}
{{- $_ := set $cleaner.metadata "labels" (include "gleaner.labelsWith" (list $root (merge $labels ($cleaner.metadata.labels | default dict))) | fromYaml) }}

{{- with $defaults.timeZone }}{{ $_ := set $spec "timeZone" . }}{{ end }}
{{- if dig "namespacedReports" $defaults.namespacedReports $settings }}{{ $_ := set $spec "namespacedReports" true }}{{ end }}
{{- range $field, $value := pick $settings "schedule" "timeZone" "suspend" "timeout" "action" "actOn" "minAge" "occurrenceThreshold" "quarantine" }}
{{- $_ := set $spec $field $value }}
{{- end }}
{{- if eq $spec.action "Delete" }}
{{- /* The annotation tells the controller that the user chose Delete, and that it is not k8s-cleaner's default action. */}}
{{- $_ := set $cleaner.metadata.annotations "gleaner.dev/confirm-action" "Delete" }}
{{- end }}
{{- range $key, $value := $settings.blastRadiusLimit }}
{{- $_ := set $spec "blastRadiusLimit" (set ($spec.blastRadiusLimit | default dict) $key $value) }}
{{- end }}
{{- if hasKey $settings "actAfter" }}
{{- $_ := set $spec "actAfter" (eq (toString $settings.actAfter) "0" | ternary "0s" $settings.actAfter) }}
{{- end }}
{{- /*
maxCount does not limit a backlog, so maxPerRun follows the user's maxCount unless they set it too. A raised limit then
keeps its pace, and a lowered one still bounds every run. Zero removes maxPerRun, so that maxCount counts every finding.
*/}}
{{- if hasKey $settings "maxPerRun" }}
{{- $_ := set $spec "maxPerRun" $settings.maxPerRun }}
{{- else if and (hasKey $spec "maxPerRun") (hasKey ($settings.blastRadiusLimit | default dict) "maxCount") }}
{{- $_ := set $spec "maxPerRun" $settings.blastRadiusLimit.maxCount }}
{{- end }}
{{- if not $spec.maxPerRun }}{{ $_ := unset $spec "maxPerRun" }}{{ end }}
{{- range $key, $value := $settings.params }}
{{- $_ := set $spec "params" (set ($spec.params | default dict) $key (include "gleaner.text" $value)) }}
{{- end }}
{{- range $field := list "exclude" "skipKinds" }}
{{- with concat (get $spec $field | default list) (get $defaults $field | default list) (get $settings $field | default list) }}
{{- $_ := set $spec $field . }}
{{- end }}
{{- end }}

{{- $notifications := list }}
{{- range dig "notifications" $defaults.notifications $settings }}
{{- $notification := deepCopy . }}
{{- with $notification.notificationRef }}
{{- $_ := merge . (dict "apiVersion" "v1" "kind" "Secret" "namespace" $root.Release.Namespace) }}
{{- end }}
{{- $notifications = append $notifications $notification }}
{{- end }}
{{- with $notifications }}{{ $_ := set $spec "notifications" . }}{{ end }}
{{- /*
Helm does not update CRDs; the new controller does. Until then the API server would refuse the fields that this version
added, so they are left out. A Cleaner that would delete more without one of them is suspended instead.
*/}}
{{- range $field := include "gleaner.missingFields" $root | fromYamlArray }}
{{- if and (get $spec $field) (has $field (list "quarantine" "wholeApps")) (eq $spec.action "Delete") }}{{ $_ := set $spec "suspend" true }}{{ end }}
{{- $_ := unset $spec $field }}
{{- if hasPrefix "notifications." $field }}
{{- range $notifications }}{{ $_ := unset . (trimPrefix "notifications." $field) }}{{ end }}
{{- end }}
{{- end }}
{{- toYaml $cleaner }}
{{- end }}

{{/* Lists the fields of a Cleaner's spec, and of its notifications as notifications.FIELD, that this chart's CRD has and the installed one lacks. */}}
{{- define "gleaner.missingFields" -}}
{{- $missing := list }}
{{- with lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "cleaners.apps.projectsveltos.io" }}
{{- $installed := (first .spec.versions).schema.openAPIV3Schema.properties.spec.properties }}
{{- $shipped := (first ($.Files.Get "crds/cleaners.yaml" | fromYaml).spec.versions).schema.openAPIV3Schema.properties.spec.properties }}
{{- range keys $shipped | sortAlpha }}{{ if not (hasKey $installed .) }}{{ $missing = append $missing . }}{{ end }}{{ end }}
{{- with $known := dig "notifications" "items" "properties" dict $installed }}
{{- range keys $shipped.notifications.items.properties | sortAlpha }}
{{- if not (hasKey $known .) }}{{ $missing = append $missing (print "notifications." .) }}{{ end }}
{{- end }}
{{- end }}
{{- end }}
{{- toYaml $missing }}
{{- end }}
