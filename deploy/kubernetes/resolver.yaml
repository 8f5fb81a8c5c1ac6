apiVersion: apps/v1
kind: Deployment
metadata: {name: repomesh-resolver}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: resolver}
  template:
    metadata:
      labels: {app.kubernetes.io/component: resolver}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8420"}
    spec:
      containers:
        - name: repomesh
          args: [repomesh, run, resolver, --host, 0.0.0.0, --port, "8420"]
          envFrom:
            - configMapRef: {name: repomesh}
            - secretRef: {name: repomesh}
            - secretRef: {name: repomesh-inference, optional: true}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
