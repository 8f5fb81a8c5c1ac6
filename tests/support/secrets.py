"""A repository with a secret wherever people put one. Each `§` becomes a secret of its own."""

import re
from itertools import count

FILES = {
    ".env": """DB_PASSWORD=§
export API_KEY="§"
DATABASE_URL=postgres://app:§@db:5432/shop
CACHE_URL=redis://:§@cache:6379/0
BROKER_URL=amqp://app:a/§@broker/shop
ODD_URL=postgres://app:a#b?§@db/shop
SPACED_URL="postgres://app:§ §@db/shop"
MYSQL_DSN=app:§@tcp(db:3306)/shop
ORACLE_URL=jdbc:oracle:thin:scott/§@db:1521:orcl
ORACLE_SERVICE_URL=jdbc:oracle:thin:scott/§@//db:1521/orcl
JDBC_URL=jdbc:postgresql://db/shop?user=app&password=§
MSSQL_URL=jdbc:sqlserver://db:1433;databaseName=shop;password=§
BUS=Endpoint=sb://bus.example.net/;SharedAccessKeyName=root;SharedAccessKey=§
REDIS_CONNECTION=cache:6380,password=§,ssl=True
SLACK_URL=https://hooks.slack.com/services/T0/B0/§
SENTRY_DSN=https://§@o1.ingest.sentry.io/2
BOT_URL=https://api.telegram.org/bot1234:AA§-Kd3Xy9Qw_Lm2Rt8Vb-Np5Zc/sendMessage
MAPS_URL=https://maps.example.com/api?key=§
ORDERS_URL=http://orders:8080
ORDERS_AUTH=§
DBPASS=dbpass-§
MYSQL_PWD=mysql_§
REDIS_AUTH=redis-§
SESSION_SECRET=session_§
ADMIN_LOGIN=admin:§
SMTP_PASS=${OTHER:-§}
MAIL_URL=smtp://app:${MAIL_LOGIN:-§}@mail:25
""",
    "compose.yaml": """services:
  app:
    build: {context: "https://app:§@git.acme.test/acme/app.git#main", args: {NPM_TOKEN: §}}
    command: serve --password § --url=http://app:§@orders:8080 --api-key=§
    healthcheck: {test: "redis-cli -a § ping"}
    labels: ["traefik.http.middlewares.a.basicauth.users=app:§"]
    environment:
      - POSTGRES_PASSWORD=§
      - TOKEN=${TOKEN:-§}
      - JAVA_OPTS=-Dorders.url=http://orders -Ddb.password=§
      - 'SPRING_APPLICATION_JSON={"db": {"password": "§"}}'
  cache:
    image: redis:7
    command: [redis-server, --requirepass, §]
""",
    "k8s/app.yaml": """apiVersion: v1
kind: Secret
metadata: {name: app}
stringData: {host: §, url: "http://§/a"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: app}
data:
  DB_PASSWORD: §
  application.yml: |
    spring: {datasource: {password: §, url: "jdbc:mysql://app:§@db/shop"}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: app, annotations: {token: §}}
spec:
  template:
    spec:
      containers:
        - name: app
          image: acme/app:1
          args: [--token=§, --password, §]
          env:
            - {name: DB_PASSWORD, value: §}
            - {name: ORDERS_URL, value: "http://app:§@orders"}
""",
    "k8s/kustomization.yaml": """resources:
  - app.yaml
  - https://§@github.com/acme/base//k8s?ref=v1
  - https://raw.githubusercontent.com/acme/base/v1/a.yaml?token=§
secretGenerator: [{name: b, literals: [host=§]}]
configMapGenerator: [{name: c, literals: [DB_PASSWORD=§]}]
patches:
  - patch: |
      - {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: KEY, value: §}}
    target: {kind: Deployment, name: app}
""",
    "k8s/argo.yaml": """apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: app}
spec: {source: {repoURL: "https://app:§@git.acme.test/acme/charts.git", path: a}}
""",
    "chart/Chart.yaml": """name: app
version: 1.0.0
sources: ["https://app:§@git.acme.test/acme/app"]
dependencies:
  - {name: a, version: 1.0.0, repository: "https://app:§@charts.acme.test"}
  - {name: b, version: 1.0.0, repository: "https://charts.acme.test/b?sig=§"}
""",
    "chart/values.yaml": """image: {repository: acme/app, tag: "1"}
db: {host: db, password: §}
auth: {rootPassword: §}
secrets: {database: §, api: §}
env: [{name: API_TOKEN, value: §}]
""",
    "chart/templates/app.yaml": """apiVersion: apps/v1
kind: Deployment
metadata: {name: app}
spec:
  template:
    spec:
      containers:
        - name: app
          image: {{ .Values.image.repository }}
          env:
            - name: DB_URL
              value: postgres://app:{{ .Values.db.password }}@{{ .Values.db.host }}/shop
            - name: PASSWORD
              value: {{ .Values.other | default "§" }}
            - name: DB_CONNECTION
              value: "host=db dbname=shop password={{ .Values.auth.rootPassword }}"
""",
    "src/main/resources/application.properties": """spring.datasource.password=§
spring.kafka.properties.sasl.jaas.config=a.PlainLoginModule required password="§";
eureka.client.serviceUrl.defaultZone=http://app:§@a:8761/eureka,http://app:§@b:8761/eureka
spring.cloud.config.server.git.uri=https://app:§@git.acme.test/acme/config
orders.url=http://orders/a?token=${orders.token:§}
""",
    "appsettings.json": """{"ConnectionStrings": {"Shop": "Server=db;Database=shop;Password=§",
"Blobs": "DefaultEndpointsProtocol=https;AccountName=a;AccountKey=§"},
"Jwt": {"Key": "§"}, "Smtp": {"ClientSecret": "§"}}""",
    "config.toml": '[db]\npassword = "§"\nurl = "mysql://app:§@db/shop"\n',
    "config.ini": "[db]\npassword = §\n",
    "application.conf": 'db {\n  password = "§"\n  password = ${?PASSWORD}\n}\n',
    "nginx.conf": """server { location /a/ {
  proxy_set_header Authorization "Basic §"; proxy_pass http://app:§@orders/b?key=§; } }""",
    "openapi.yaml": """openapi: 3.0.0
servers: [{url: "https://app:§@orders/v1?key=§"}]
paths: {/a: {get: {}}}
""",
    "Procfile": "web: TOKEN=§ serve --password §\n",
    "Dockerfile": """ARG NPM_TOKEN=§
ARG INDEX=https://app:§@packages.acme.test
FROM acme/base:1
ENV DB_PASSWORD=§ ORDERS_URL=http://app:§@orders
ENV API_KEY §
ADD https://app:§@git.acme.test/acme/tools.git /tools
RUN pip install git+https://§@github.com/acme/lib
CMD ["serve", "--password", "§"]
""",
    "Makefile": """TOKEN := §
push:
\tdocker login -p § && docker build --build-arg TOKEN=$(TOKEN) --push -t acme/app .
""",
    ".github/workflows/ci.yml": """on: push
env: {TOKEN: §}
jobs:
  a:
    container: {image: acme/ci, credentials: {password: §}}
    steps:
      - {uses: acme/deploy@v1, with: {token: §}}
      - {uses: actions/checkout@v4, with: {repository: acme/lib, token: §}}
      - run: docker build --build-arg KEY=§ -t acme/app .
  b: {uses: acme/flows/.github/workflows/a.yml@v1, secrets: {key: §}}
""",
    "action.yml": "inputs: {token: {default: §}}\nruns: {using: node20, main: a.js}\n",
    ".gitlab-ci.yml": """variables: {DEPLOY_TOKEN: §}
include:
  - remote: https://app:§@git.acme.test/acme/ci/-/raw/main/a.yml?private_token=§
  - {component: git.acme.test/acme/ci/b@1, inputs: {token: §}}
""",
    ".pre-commit-config.yaml": "repos: [{repo: 'https://§@github.com/acme/hooks', rev: v1}]\n",
    "requirements.yml": "- src: git+https://app:§@git.acme.test/acme/role.git,v1\n",
    "main.tf": """variable "password" { default = "§" }
locals { token = "§" }
module "a" {
  source = "git::https://app:§@git.acme.test/acme/modules.git//a?ref=v1&sshkey=§"
  password = "§"
}
module "b" { source = "s3::https://s3.acme.test/b.zip?aws_access_key_secret=§" }
""",
    "live/terragrunt.hcl": """locals { token = "§" }
terraform { source = "git::https://app:§@git.acme.test/acme/modules.git//a?ref=v1" }
inputs = { password = "§" }
""",
    "catalog-info.yaml": """apiVersion: backstage.io/v1alpha1
kind: Component
metadata: {name: app, annotations: {backstage.io/source-location: "url:https://a:§@h.test/a/b"}}
""",
    ".gitmodules": '[submodule "a"]\npath = a\nurl = https://app:§@git.acme.test/acme/a.git\n',
    "package.json": """{"name": "app", "repository": "https://§@github.com/acme/app",
"config": {"token": "§"}, "scripts": {"start": "TOKEN=§ node a.js"},
"dependencies": {"a": "git+https://app:§@git.acme.test/acme/a.git#v1", "express": "4", "axios": "1",
"b": "https://files.acme.test/b.tgz?token=§", "c": "git+https://app:a/§@git.acme.test/acme/c"}}""",
    "package-lock.json": """{"packages": {"node_modules/a":
{"version": "git+https://app:§@git.acme.test/acme/a.git", "resolved": "https://app:§@h.test/a"}},
"dependencies": {"b": {"version": "https://files.acme.test/b.tgz?token=§"}}}""",
    "yarn.lock": '"a@git+https://app:§@git.acme.test/acme/a.git#v1":\n  version "1.0.0"\n',
    "pnpm-lock.yaml": """importers:
  .:
    dependencies:
      b: {version: "https://files.acme.test/b.tgz?token=§"}
""",
    ".yarnrc.yml": "npmAuthToken: §\n",
    "requirements.txt": """--extra-index-url https://app:§@packages.acme.test/simple
-r https://app:§@files.acme.test/more.txt?token=§
-e git+https://app:§@git.acme.test/acme/a.git@v1#egg=a
b @ https://files.acme.test/b-1.0-py3-none-any.whl?token=§
""",
    "pyproject.toml": """[project]
name = "app"
dependencies = ["c @ git+https://§@github.com/acme/c", "d"]
[tool.uv.sources]
d = { git = "https://app:§@git.acme.test/acme/d" }
""",
    "Cargo.toml": '[dependencies]\na = { git = "https://app:§@git.acme.test/acme/a" }\n',
    "Gemfile": """source "https://§@gems.acme.test"
TOKEN = "§"
gem "a", git: "https://#{TOKEN}@github.com/acme/a"
""",
    "composer.json": """{"repositories": [{"type": "vcs", "url": "https://app:§@h.test/acme/a"}],
"config": {"github-oauth": {"github.com": "§"}}, "require": {"acme/a": "1"}}""",
    "pom.xml": """<project><groupId>a</groupId><artifactId>b</artifactId><version>1</version>
<scm><url>https://app:§@git.acme.test/acme/app</url></scm>
<properties><sonar.token>§</sonar.token><sonar.login>§</sonar.login><db.pass>§</db.pass>
<artifactory.key>§</artifactory.key>
<db.url>jdbc:mysql://db/shop?password=§</db.url></properties></project>""",
    "gradle.properties": """nexusPassword=§
signing.key=§
repo=https://app:§@h.test/a
artifactory_password=§
artifactoryAuth=§
codeArtifactToken=§
""",
    "build.gradle": """ext { nexusPassword = '§'; artifactoryPassword = '§' }
def token = "§"
repositories { maven { url "https://app:§@h.test/a"; credentials { password = "§" } } }
""",
    "app.csproj": """<Project><PropertyGroup><CertificatePassword>§</CertificatePassword>
<RestoreSources>https://app:§@h.test/a</RestoreSources></PropertyGroup></Project>""",
    "CMakeLists.txt": """set(TOKEN §)
FetchContent_Declare(a GIT_REPOSITORY https://app:§@git.acme.test/acme/a.git)
""",
    "schema.prisma": 'datasource db { url = "postgresql://app:§@db/shop" }\nmodel A { b Int }\n',
    "vite.config.js": "export default {server: {proxy: {'/a': 'http://app:§@orders'}}}\n",
    "README.md": "Run `psql postgres://app:§@db/shop`.\n\n    export API_KEY=§\n",
    "settings.py": '''import os
SECRET_KEY = "§"
DB_PASSWORD: str = os.environ.get("DB_PASSWORD", "§")
DATABASE_URL = "postgres://app:§@db/shop"
DATABASES = {"default": {"PASSWORD": "§"}}
class Settings:
    """Connects to amqp://app:§@broker by default."""
    api_key: str = "§"
''',
    "client.py": """import os, requests, redis
def fetch(url="http://app:§@orders/a", password="§", *, token: str = "§"):
    requests.get(url, auth=("app", "§"), headers={"X-Api-Key": "§"}, params={"api_key": "§"})
    requests.post("http://orders/b?token=" + os.getenv("TOKEN", "§"), json={"password": "§"})
    redis.from_url("redis://:§@cache").publish("events", "a")
""",
    "client.ts": """import axios from "axios";
export const API_KEY = "§";
export const ORDERS = process.env.ORDERS ?? "http://app:§@orders";
export enum Secrets { Token = "§" }
export class Client { private password = "§"; constructor(token: string = "§") {} }
export const get = (apiKey = "§") => axios.get(`${ORDERS}/a?key=${apiKey}`);
""",
    "go.mod": "module git.acme.test/acme/app\n",
    "client.go": """package app
import "net/http"
const Password = "§"
var DSN = "app:§@tcp(db:3306)/shop"
type Config struct { Token string `env:"TOKEN" envDefault:"§"` }
func Get() { http.Get("http://app:§@orders/a") }
""",
    "src/main/java/a/Client.java": """package a;
import org.springframework.beans.factory.annotation.Value;
public class Client {
  public static final String PASSWORD = "§";
  @Value("${db.password:§}") private String password;
  public Client(@Value("${api.token:§}") String token) {}
}
""",
    "Client.cs": """namespace A;
public class Client {
  public const string Connection = "Server=db;Password=§";
  public string ApiKey { get; set; } = "§";
  public void Open(string password = "§") {}
}
""",
    "Client.kt": 'package a\nclass Client(val password: String = "§")\nconst val TOKEN = "§"\n',
    "client.rb": 'TOKEN = "§"\ndef open(password: "§"); end\n',
    "client.php": "<?php\nconst TOKEN = '§';\nfunction open($password = '§') {}\n",
    "src/lib.rs": 'pub const TOKEN: &str = "§";\n',
}
ORIGIN = "https://app:§@git.acme.test/acme/app.git"


def planted():
    """The files, the origin, and the place of each secret by its text."""
    numbers, places = count(), {}

    def plant(path, text):
        def secret(found):
            value = "zqx" + "".join("bcdfghjkmn"[int(d)] for d in f"{next(numbers):03}") + "7"
            line_start = text.rfind("\n", 0, found.start()) + 1
            places[value] = f"{path}: {text[line_start : found.end()][-60:]}"
            return value

        return re.sub("§", secret, text)

    return (
        {path: plant(path, text) for path, text in FILES.items()},
        plant("origin", ORIGIN),
        places,
    )


def leaks(content, places):
    return {places[found.decode()] for found in re.findall(rb"zqx[a-z]{3}7", content.lower())}
