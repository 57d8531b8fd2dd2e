apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata:
  name: orders
  namespace: shop
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: carts
  namespace: shop
  annotations:
    test.gleaner.dev/expect: ClusterMissing
    test.gleaner.dev/message: carts
spec:
  groups:
    - name: cnpg
      rules:
        - {alert: Offline, expr: 'up == 0', labels: {cnpg_cluster: carts}}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: orders
  namespace: staging
  annotations:
    test.gleaner.dev/expect: ClusterMissing low
    test.gleaner.dev/message: is in the namespace shop
spec:
  groups:
    - name: cnpg
      rules:
        - {alert: Offline, expr: 'up == 0', labels: {cnpg_cluster: orders}}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: mixed
  namespace: shop
  annotations:
    test.gleaner.dev/expect: ClusterMissing low
spec:
  groups:
    - name: cnpg
      rules:
        - {alert: Offline, expr: 'up == 0', labels: {cnpg_cluster: carts}}
        - {alert: Offline, expr: 'up == 0', labels: {team: web}}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: orders
  namespace: shop
  annotations:
    test.gleaner.dev/keep: ClusterExists
spec:
  groups:
    - name: cnpg
      rules:
        - {alert: Offline, expr: 'up == 0', labels: {cnpg_cluster: orders}}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: both
  namespace: shop
  annotations:
    test.gleaner.dev/keep: ClusterExists
spec:
  groups:
    - name: cnpg
      rules:
        - {alert: Offline, expr: 'up == 0', labels: {cnpg_cluster: carts}}
        - {alert: Offline, expr: 'up == 0', labels: {cnpg_cluster: orders}}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: orders
  namespace: monitoring
  annotations:
    test.gleaner.dev/keep: ClusterExists
spec:
  groups:
    - name: cnpg
      rules:
        - {alert: Offline, expr: 'up == 0', labels: {cnpg_cluster: orders, namespace: shop}}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: all
  namespace: monitoring
  annotations:
    test.gleaner.dev/keep: Generic
spec:
  groups:
    - name: cnpg
      rules:
        - {alert: Offline, expr: 'up == 0', labels: {cnpg_cluster: "{{ $labels.cluster }}"}}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: web
  namespace: monitoring
spec:
  groups:
    - name: cnpg
      rules:
        - {alert: Offline, expr: 'up == 0', labels: {team: web}}
