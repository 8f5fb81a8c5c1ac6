apiVersion: apps/v1
kind: Deployment
metadata: {name: repomesh-inferrer}
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/component: inferrer}
  template:
    metadata:
      labels: {app.kubernetes.io/component: inferrer}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8420"}
    spec:
      containers:
        - name: repomesh
          args: [repomesh, run, inferrer, --host, 0.0.0.0, --port, "8420"]
          envFrom:
            - configMapRef: {name: repomesh}
            - secretRef: {name: repomesh}
            - secretRef: {name: repomesh-inference, optional: true}
          resources:
            requests: {cpu: 100m, memory: 256Mi}
