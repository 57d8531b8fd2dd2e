{apiVersion: v1, kind: Namespace, metadata: {name: books}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: books-staging}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: games}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: editor, namespace: default}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: reader, namespace: books}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: gleaner, namespace: books}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: editors, namespace: books}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
subjects: [{kind: ServiceAccount, name: editor, namespace: default}, {kind: ServiceAccount, name: gleaner, namespace: books}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: readers, namespace: books}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: reader, namespace: books}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: readers, namespace: books-staging}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
subjects: [{kind: ServiceAccount, name: editor, namespace: default}]
---
# A deletion needs to see every kind that could depend on the object.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: list-all, namespace: books}
rules: [{apiGroups: ["*"], resources: ["*"], verbs: [list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: list-all, namespace: books}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: list-all}
subjects: [{kind: ServiceAccount, name: gleaner, namespace: books}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: catalog-cache, namespace: books, labels: {retired: "true", app: catalog}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: reviews-db, namespace: books, labels: {retired: "true", app: reviews}}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 500Gi}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: reviews-env, namespace: books, labels: {retired: "true", app: reviews}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: load-test, namespace: books-staging, labels: {retired: "true"}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: high-scores, namespace: games, labels: {retired: "true", app: arcade}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: scratch, namespace: books, labels: {scratch: "true"}}, data: {note: wanted after all}}
---
apiVersion: apps.projectsveltos.io/v1alpha1
kind: Cleaner
metadata: {name: retired}
spec:
  schedule: "@every 6h"
  action: Delete
  actAfter: 3d
  namespacedReports: true
  resourcePolicySet:
    resourceSelectors:
    - {group: "", kind: ConfigMap, labelSelector: retired}
    - {group: "", kind: PersistentVolumeClaim, labelSelector: retired}
    aggregatedSelection: |
      function evaluate()
        local found = {}
        for _, each in ipairs(resources) do
          table.insert(found, {resource = each, reason = "Retired", message = "Its app was switched off."})
        end
        return {resources = found}
      end
