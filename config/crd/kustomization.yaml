apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - bases/apps.projectsveltos.io_cleaners.yaml
  - bases/apps.projectsveltos.io_reports.yaml
  - bases/gleaner.dev_namespacedcleaners.yaml
  - bases/gleaner.dev_namespacedreports.yaml
