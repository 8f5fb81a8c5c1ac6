apiVersion: apps/v1
kind: Deployment
metadata: {name: repomesh-scanner}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: scanner}
  template:
    metadata:
      labels: {app.kubernetes.io/component: scanner}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8420"}
    spec:
      containers:
        - name: repomesh
          args: [repomesh, run, scanner, --host, 0.0.0.0, --port, "8420"]
          envFrom:
            - configMapRef: {name: repomesh}
            - secretRef: {name: repomesh}
            - secretRef: {name: repomesh-hosts, optional: true}
          resources:
            requests: {cpu: "2", memory: 2Gi}
