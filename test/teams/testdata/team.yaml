# One team's namespace. The test replaces TEAM with its name.
apiVersion: v1
kind: Namespace
metadata:
  name: TEAM
  labels: {team: TEAM}
  annotations: {gleaner.dev/slack-channel: "#TEAM-chat"}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: developer, namespace: TEAM}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: gleaner, namespace: TEAM}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: reader, namespace: TEAM}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: editors, namespace: TEAM}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects: [{kind: ServiceAccount, name: developer, namespace: TEAM}, {kind: ServiceAccount, name: gleaner, namespace: TEAM}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: readers, namespace: TEAM}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: reader, namespace: TEAM}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: lister, namespace: TEAM}
rules: [{apiGroups: ["*"], resources: ["*"], verbs: [list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: lister, namespace: TEAM}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: lister}
subjects: [{kind: ServiceAccount, name: gleaner, namespace: TEAM}]
---
# An object's own label and annotation must not send it elsewhere.
apiVersion: v1
kind: ConfigMap
metadata:
  name: TEAM-old
  namespace: TEAM
  labels: {team: outsiders}
  annotations: {gleaner.dev/slack-channel: "#outsiders"}
data: {a: b}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: TEAM-export, namespace: TEAM}, data: {a: b}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: TEAM-audit, namespace: TEAM}, data: {a: b}}
---
{apiVersion: v1, kind: Secret, metadata: {name: TEAM-password, namespace: TEAM}, stringData: {password: hunter2-hunter2}}
