"""Small valid deployment files."""

GATEWAYS = {
    "nginx.conf": """upstream backend { server orders:8080 max_fails=2; }
server {
  location /api/orders/ { proxy_pass http://backend/v1/; }
  location /carts { set $up http://carts; proxy_pass $up$request_uri; }
  location /pay/ { proxy_pass http://${PAY_HOST}/; }
  location ~ ^/api/(users|teams) { rewrite ^/api/(.*)$ /$1 break; proxy_pass http://accounts; }
  location = /login { proxy_pass http://auth/session; }
}""",
    "sites/shop.conf": """<VirtualHost *:80>
  ProxyPass /static !
  ProxyPass "/api/orders" "http://orders:8080/v1"
  RewriteRule ^/img/(.*)$ http://images/$1 [P,L]
</VirtualHost>""",
    "Caddyfile": """shop.example.com {
  handle_path /api/orders/* {
    reverse_proxy orders:8080
  }
  reverse_proxy /carts/* carts:80
}""",
    "haproxy.cfg": """frontend in
  use_backend orders if { path_beg /api/orders }
  default_backend web
backend orders
  server one orders:8080 check
backend web
  server one web:80
""",
    "envoy.yaml": """static_resources:
  listeners:
    - virtual_hosts:
        - routes:
            - match: { prefix: /api/orders }
              route: { cluster: first, prefix_rewrite: /v1 }
  clusters:
    - name: first
      hosts: [{ socket_address: { address: ${ORDERS_HOST}, port_value: 8080 } }]
""",
    "traefik/routes.yml": """http:
  routers:
    a: {rule: "PathPrefix(`/api/orders`)", service: a, middlewares: [strip]}
  middlewares:
    strip: {stripPrefix: {prefixes: [/api]}}
  services:
    a: {loadBalancer: {servers: [{url: "http://orders:8080"}]}}
""",
    "edge/compose.yaml": """services:
  orders:
    image: acme/orders
    labels:
      - traefik.http.routers.a.rule=Host(`shop.example.com`) && PathPrefix(`/api/orders`)
      - traefik.http.routers.a.middlewares=strip@docker
      - traefik.http.middlewares.strip.stripprefix.prefixes=/api
""",
    "kong.yml": """_format_version: "3.0"
services:
  - {name: a, url: "http://orders:8080/v1", routes: [{paths: [/api/orders]}]}
""",
    "krakend.json": """{"endpoints": [{"endpoint": "/api/orders/{id}",
"backend": [{"url_pattern": "/v1/{id}", "host": ["http://orders:8080"]}]}]}""",
    "appsettings.json": """{"ReverseProxy": {
"Routes": {"a": {"ClusterId": "c", "Match": {"Path": "/api/orders/{**catch-all}"},
  "Transforms": [{"PathRemovePrefix": "/api"}]}},
"Clusters": {"c": {"Destinations": {"d": {"Address": "http://orders:8080"}}}}}}""",
    "ocelot.json": """{"Routes": [{"UpstreamPathTemplate": "/api/orders/{everything}",
"DownstreamPathTemplate": "/v1/{everything}",
"DownstreamHostAndPorts": [{"Host": "orders", "Port": 8080}]}]}""",
    "src/main/resources/application.yml": """info.version: @project.version@
spring:
  cloud:
    gateway:
      routes:
        - uri: lb://orders
          predicates: [Path=/api/orders/**]
          filters: [StripPrefix=1]
        - uri: ${CARTS:http://carts:80}
          predicates:
            - name: Path
              args: {pattern: /carts/**}
          filters:
            - RewritePath=/carts/(?<rest>.*), /v2/$\\{rest}
""",
    "src/main/resources/application.properties": """zuul.prefix=/api
zuul.routes.order-service=/orders/**
zuul.routes.b.path=/carts/**
zuul.routes.b.service-id=carts
zuul.routes.b.strip-prefix=false
""",
    "k8s/routes.yaml": """kind: Ingress
metadata: {annotations: {nginx.ingress.kubernetes.io/rewrite-target: /$2}}
spec:
  rules:
    - http: {paths: [{path: "/api/orders(/|$)(.*)", backend: {service: {name: orders}}}]}
---
kind: HTTPRoute
spec:
  rules:
    - matches: [{path: {value: /api/carts}}]
      filters: [{urlRewrite: {path: {replacePrefixMatch: /v1}}}]
      backendRefs: [{name: carts, namespace: shop}]
---
kind: VirtualService
spec:
  gateways: [edge]
  http:
    - match: [{uri: {prefix: /api/pay/}}]
      rewrite: {uri: /}
      route: [{destination: {host: pay.shop.svc.cluster.local}}]
---
kind: IngressRoute
spec:
  routes:
    - {match: "PathPrefix(`/api/users`)", services: [{name: users}], middlewares: [{name: cut}]}
---
kind: Middleware
metadata: {name: cut}
spec: {stripPrefix: {prefixes: [/api]}}
""",
    "vite.config.ts": """const target = process.env.API_URL ?? "http://localhost:8081";
export default defineConfig(() => ({ server: { proxy: {
  "/api": { target, rewrite: (path) => path.replace(/^\\/api/, "") },
  "/auth": "http://auth",
} } }));""",
    "next.config.js": """module.exports = { async rewrites() { return [
  { source: "/api/orders/:path*", destination: `${process.env.ORDERS_URL}/v1/:path*` },
  { source: "/old", destination: "/new" },
]; } };""",
    "proxy.conf.json": """{"/api/*": {"target": "http://localhost:8081",
"pathRewrite": {"^/api": "/v1"}}}""",
}

CHART = {
    "chart/Chart.yaml": "name: shop\nversion: 1.0.0\n",
    "chart/values.yaml": """services:
  web: {image: acme/web, env: {ORDERS_URL: "http://{{ .Release.Name }}-backend"}}
  backend: {image: acme/orders}
""",
    "chart/templates/_helpers.tpl": """{{/* A service's name. */}}
{{- define "shop.name" -}}
{{- printf "%s-%s" .root.Release.Name .name | trunc 63 | trimSuffix "-" -}}
{{- end }}""",
    "chart/templates/all.yaml": """{{- range $name, $service := .Values.services }}
---
kind: Service
metadata:
  name: {{ include "shop.name" (dict "root" $ "name" $name) }}
spec:
  selector: {{- dict "part" $name | toYaml | nindent 4 }}
---
kind: Deployment
metadata: {name: {{ $name }}}
spec:
  template:
    metadata: {labels: {part: {{ $name | quote }}}}
    spec:
      containers:
        - image: "{{ $service.image }}:{{ $service.tag | default $.Chart.Version }}"
          {{- if not $service.env }}
          env: []
          {{- else if true }}
          env:
            {{- range $key, $value := $service.env }}
            - {name: {{ $key }}, value: {{ tpl $value $ | quote }}}
            {{- end }}
          {{- end }}
{{- end }}
""",
}

OTHERS = {
    "compose.yaml": """services:
  web:
    build: {context: ., dockerfile: Dockerfile, args: [A=1]}
    extends: base
    env_file: [.env]
    ports: ["80:80", {published: 81}]
    volumes: [./a:/a]
    environment: {ORDERS_URL: "http://${HOST:-orders}"}
    networks: {a: {aliases: [b]}}
""",
    "kustomization.yaml": """resources: [a.yaml]
namePrefix: a-
configMapGenerator: [{name: a, literals: [A_URL=http://a]}]
patches: [{target: {kind: ConfigMap}, patch: "[{op: add, path: /data/B, value: b}]"}]
""",
    ".env": "export ORDERS_URL='http://orders' # a\nPORT=8081\n",
    "config.toml": '[orders]\nurl = "http://orders"\n',
    "application.conf": 'orders {\n  url = "http://orders"\n  url = ${?ORDERS_URL}\n}\n',
    "Procfile": "web: gunicorn -b 0.0.0.0:8001 app\n",
    "repomesh.toml": 'hosts = ["api.example.com"]\nskip = ["old/"]\n',
    "AppHost.cs": 'var a = builder.AddProject<Projects.Orders_Api>("orders");\n',
}
