apiVersion: apps/v1
kind: Deployment
metadata: {name: repomesh-api}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/component: api}
  template:
    metadata:
      labels: {app.kubernetes.io/component: api}
    spec:
      containers:
        - name: repomesh
          args: [repomesh, run, api, --host, 0.0.0.0, --port, "8420"]
          envFrom:
            - configMapRef: {name: repomesh}
            - secretRef: {name: repomesh}
            - secretRef: {name: repomesh-hosts, optional: true}
            - secretRef: {name: repomesh-inference, optional: true}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
---
apiVersion: v1
kind: Service
metadata: {name: repomesh}
spec:
  selector: {app.kubernetes.io/component: api}
  ports: [{name: http, port: 80, targetPort: http}]
