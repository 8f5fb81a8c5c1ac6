# The four services. Kafka, PostgreSQL, Redis and the secrets are yours: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [api.yaml, scanner.yaml, resolver.yaml, inferrer.yaml]
patches:
  - {path: pod.yaml, target: {kind: Deployment}}
labels:
  - {pairs: {app.kubernetes.io/name: repomesh}, includeSelectors: true}
images:
  # Add `newName` and `newTag` for the registry that you pushed the image to.
  - {name: repomesh}
configMapGenerator:
  - name: repomesh
    literals:
      - REPOMESH_BUS_URL=kafka://kafka:9092
      # A scanner starts a process for each core of the node unless told otherwise.
      - REPOMESH_WORKERS=2
      - REPO_DEPENDENCY_SCAN_CRON=0 4 * * *
