apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com, annotations: {test.gleaner.dev/expect: NoObjects low}}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions: [{name: v1, served: true, storage: true}]
---
# The Widget is of another group.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.org, annotations: {test.gleaner.dev/expect: NoObjects low}}
spec:
  group: example.org
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com, annotations: {test.gleaner.dev/keep: HasObjects}}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true}]
---
apiVersion: example.com/v1
kind: Widget
metadata: {name: one, namespace: shop}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: relics.example.com, annotations: {test.gleaner.dev/keep: NotServed}}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Relic, plural: relics}
  versions: [{name: v1, served: false, storage: true}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: reports.apps.projectsveltos.io, annotations: {test.gleaner.dev/keep: System}}
spec:
  group: apps.projectsveltos.io
  scope: Namespaced
  names: {kind: Report, plural: reports}
  versions: [{name: v1, served: true, storage: true}]
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: namespacedcleaners.gleaner.dev, annotations: {test.gleaner.dev/keep: System}}
spec:
  group: gleaner.dev
  scope: Namespaced
  names: {kind: NamespacedCleaner, plural: namespacedcleaners}
  versions: [{name: v1alpha1, served: true, storage: true}]
